# The extension's grammars are tested in vscode-textmate. export.sh, which runs first, installs npm.
npm install --prefix clients/vscode --no-package-lock --no-audit --no-fund --silent
