// The few strokes that the map is painted with. Points are flat lists: x, y, x, y.

function trace(ctx, points) {
  ctx.beginPath();
  for (let i = 0; i < points.length; i += 2) ctx.lineTo(points[i], points[i + 1]);
}

export function polygon(ctx, colour, ...points) {
  trace(ctx, points);
  ctx.fillStyle = colour;
  ctx.fill();
}

export function line(ctx, colour, width, ...points) {
  trace(ctx, points);
  ctx.strokeStyle = colour;
  ctx.lineWidth = width;
  ctx.stroke();
}

export function oval(ctx, colour, x, y, across, down = across) {
  ctx.beginPath();
  ctx.ellipse(x, y, across, down, 0, 0, 2 * Math.PI);
  ctx.fillStyle = colour;
  ctx.fill();
}

export function block(ctx, colour, x, y, width, height, corner = 0) {
  ctx.beginPath();
  ctx.roundRect(x, y, width, height, corner);
  ctx.fillStyle = colour;
  ctx.fill();
}

export function edge(ctx, colour, width, path) {
  ctx.strokeStyle = colour;
  ctx.lineWidth = width;
  if (path) ctx.stroke(path);
  else ctx.stroke();
}
