# shellcheck shell=bash
# Functions that install Debian packages. Where there is no dpkg, all count as missing.

missing_packages() {
    local package
    for package in "$@"; do
        [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            printf '%s ' "$package"
    done
}

# Asks for sudo's password now, while the terminal is ours.
can_use_apt() {
    command -v apt-get >/dev/null || return
    ((EUID == 0)) || sudo -n true 2>/dev/null || { [[ -t 0 ]] && command -v sudo >/dev/null && sudo -v; }
}

apt_as_root() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q)
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    "${apt[@]}" "$@"
}

# Installs those that apt has. The caller sees what is still missing.
install_with_apt() {
    local package known=()
    apt_as_root update || echo "Some package lists could not be updated."
    for package in "$@"; do
        [[ $(LC_ALL=C apt-cache policy "$package") != *Candidate:\ [0-9]* ]] || known+=("$package")
    done
    apt_as_root install -y --no-install-recommends "${known[@]}" || echo "apt could not install them."
}
