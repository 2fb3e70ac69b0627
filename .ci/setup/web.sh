# The web pack's types are checked by TypeScript. export.sh has installed npm, which fetches Pyodide.
npm install --prefix tests/shipping --no-package-lock --no-audit --no-fund --silent
export PATH="$PATH:$PWD/tests/shipping/node_modules/.bin"
