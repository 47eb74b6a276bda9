#!/bin/sh
# Checks scripts with Biome's recommended rules and with tsc. Run it as `npm run lint`.
# It checks every script, except vendored ones and those of the first release, which
# unchecked_scripts.txt lists. Add nothing to that list.
set -eu

scripts=$(
  find . \( -name '.?*' -o -name node_modules -o -name vendor \) -prune \
    -o -type f \( -name '*.js' -o -name '*.mjs' -o -name '*.cjs' \) -print |
    cut -c 3- | grep -vxFf tests/unchecked_scripts.txt
)

# tsc reports errors only in files that ask for it, so a new script can import an unchecked one.
for script in $scripts; do
  if [ "$(head -n 1 "$script")" != "// @ts-check" ]; then
    echo "$script must begin with the line: // @ts-check" >&2
    exit 1
  fi
done

biome lint --error-on-warnings $scripts
tsc --noEmit --allowJs --strict --skipLibCheck --target esnext --module esnext \
  --moduleResolution bundler $scripts
