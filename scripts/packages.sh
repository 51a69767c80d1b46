# shellcheck shell=sh
# Debian packages, for the scripts that source this file.

# Needed to build the program, and for its window, sound, gamepads and bot sandbox.
GAME_PACKAGES="gcc libc6-dev pkg-config libasound2-dev libudev-dev bubblewrap
    libx11-6 libxi6 libxkbcommon0 libgl1 libglx-mesa0 libgl1-mesa-dri"

TEST_PACKAGES="xvfb xdotool chromium chromium-driver iproute2 nftables util-linux
    coturn nginx openssh-client openssh-server openssl curl python3 ffmpeg
    x11-xkb-utils nodejs default-jdk-headless libgoogle-gson-java"

install_game_packages() {
    # shellcheck disable=SC2086 # One word a package.
    install_packages $GAME_PACKAGES
}

install_test_packages() {
    # shellcheck disable=SC2086 # One word a package.
    install_packages $GAME_PACKAGES $TEST_PACKAGES
}

# Installs those of the given packages that are missing. Without apt it does nothing.
install_packages() {
    command -v apt-get >/dev/null || return 0
    missing=""
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0

    echo "Installing:$missing" >&2
    as_root apt-get update -qq >&2
    # shellcheck disable=SC2086 # One word a package.
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends $missing >&2
    for package in $missing; do
        keep_from_serving "$package"
    done
}

# Stops the service that Debian starts on install. The tests start their own, on private networks.
keep_from_serving() {
    [ -d /run/systemd/system ] || return 0
    case $1 in
    coturn) as_root systemctl disable --now coturn >&2 ;;
    nginx) as_root systemctl disable --now nginx >&2 ;;
    openssh-server) as_root systemctl disable --now ssh.socket ssh >&2 ;;
    esac
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}
