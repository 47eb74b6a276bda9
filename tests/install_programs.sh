#!/bin/sh
# Installs the programs that the tests drive, where they are missing: Chromium, PostgreSQL,
# PgBouncer, nginx and curl.
# Usage: install_programs.sh PYTHON
set -eu
python=$1

has() { command -v "$1" >/dev/null 2>&1; }

apt_install() {
    has apt-get || return 1
    if [ "$(id -u)" = 0 ]; then sudo=; elif sudo -n true 2>/dev/null; then sudo="sudo -n"; else return 1; fi
    $sudo apt-get update -qq &&
        $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

has_browser() {
    has chromium-headless-shell || has chromium || has chromium-browser || has google-chrome
}

if [ -z "${AGENTWORLD_TEST_BROWSER:-}" ] && ! has_browser; then
    # Ubuntu's chromium package is only a pointer to a snap, so apt is used on Debian alone.
    { grep -qs '^ID=debian' /etc/os-release && apt_install chromium-headless-shell fonts-dejavu-core; } ||
        "$python" -m playwright install chromium
fi

if ! has initdb && ! ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1; then
    apt_install postgresql || echo "PostgreSQL is not installed, so its tests will be skipped." >&2
fi

# Debian starts a server as it installs it, unless the service is masked. The tests start their own.
apt_install_stopped() {
    has apt-get || return 1
    [ -d /run/systemd/system ] || { apt_install "$1"; return; }
    if [ "$(id -u)" = 0 ]; then systemctl=systemctl; else systemctl="sudo -n systemctl"; fi
    $systemctl -q mask "$1" || return 1
    status=0
    apt_install "$1" || status=1
    $systemctl -q unmask "$1"
    $systemctl -q disable "$1" || true
    return $status
}

for server in nginx pgbouncer; do
    has $server || [ -x /usr/sbin/$server ] || apt_install_stopped $server ||
        echo "$server is not installed, so its tests will be skipped." >&2
done

has curl || apt_install curl || echo "curl is not installed, and some tests need it." >&2
