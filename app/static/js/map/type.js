// Lettering on the canvas.

export const INK = "#1d2230";

export const font = (size, weight = 500) => `${weight} ${size}px Inter, system-ui, sans-serif`;
export const placeFont = (size) => `600 ${size}px Fraunces, Georgia, serif`;

export function haloText(ctx, text, x, y, colour, halo) {
  ctx.lineWidth = 3.5;
  ctx.strokeStyle = halo;
  ctx.strokeText(text, x, y);
  ctx.fillStyle = colour;
  ctx.fillText(text, x, y);
}

/** Breaks text into at most `most` lines, at spaces where it has any, and marks a cut with "…". */
export function wrap(ctx, text, width, most) {
  const lines = [""];
  for (const letter of text.trim().replace(/\s+/g, " ")) {
    const longer = lines.at(-1) + letter;
    if (ctx.measureText(longer).width <= width) {
      lines[lines.length - 1] = longer;
    } else if (lines.length === most) {
      lines.push(`${[...lines.pop()].slice(0, -1).join("").trimEnd()}…`);
      break;
    } else {
      const space = longer.lastIndexOf(" ");
      const parts =
        space > 0 ? [longer.slice(0, space), longer.slice(space + 1)] : [lines.at(-1), letter];
      lines.splice(-1, 1, ...parts);
    }
  }
  return lines;
}
