# The Windows pack, and the commands on Windows' Python, are run under Wine.
if [ ! -x /usr/lib/wine/wine64 ]; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends wine64 binutils >/dev/null
fi
export PATH="$PATH:/usr/lib/wine"
