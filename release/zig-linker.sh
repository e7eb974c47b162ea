#!/bin/sh
# Links for Linux on x86-64 with Zig, against glibc 2.17, so that the result runs on distributions from 2014 on.
#
# The command's build script adds two options for GCC, which are handled here:
# - `-wrapper PROGRAM` runs the linker through the program that orders the functions. Zig has no such option.
# - Packed relocations would need glibc 2.36, so they are left out.
set -eu
wrapper="env"
previous=
for argument; do
    shift
    if [ "$previous" = -wrapper ]; then
        wrapper=$argument
    elif [ "$argument" != -wrapper ] && [ "$argument" != -Wl,-z,pack-relative-relocs ]; then
        set -- "$@" "$argument"
    fi
    previous=$argument
done
exec "$wrapper" cargo-zigbuild zig cc -- -target x86_64-linux-gnu.2.17 "$@"
