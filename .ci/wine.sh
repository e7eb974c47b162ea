# Sourced from the repository's root: installs Wine and MinGW, and lets `wine` run programs in a prefix under target/.
# shellcheck shell=sh disable=SC2034
# The preloader reserves the addresses that Windows programs need. Without it, Linux now and then puts the heap there.
packages="wine wine64 wine64-preloader gcc-mingw-w64-x86-64-win32"
. .ci/apt.sh

# Wine needs a UTF-8 locale for Korean file names.
export LC_ALL=C.UTF-8 WINEPREFIX="$PWD/target/wine" WINEDEBUG=-all
# This turns off its offers to download Mono and Gecko, its desktop menus, and the debugger that it starts on a crash.
export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe="
unset DISPLAY WAYLAND_DISPLAY
mkdir -p "$WINEPREFIX"
# One server and one set of services then serve all the programs. Otherwise each would start its own, and wait for them.
wineserver --kill || true
wineserver --wait
wineserver --persistent
trap 'wineserver --kill' EXIT
wine wineboot --init >"$WINEPREFIX/boot.log" 2>&1 </dev/null

# Rust gets its random numbers from a DLL that Wine 8 lacks.
dll=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
[ -f "$dll" ] || x86_64-w64-mingw32-gcc -shared -o "$dll" -x c - <<'END'
#include <windows.h>
BOOLEAN WINAPI SystemFunction036(void *buffer, ULONG length);
__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *buffer, SIZE_T length) { return SystemFunction036(buffer, length); }
END
