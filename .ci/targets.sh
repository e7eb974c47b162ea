# Sourced: gets a Rust that can compile for each of $targets.
# shellcheck shell=sh disable=SC2086,SC2154
if ! rustup target add $targets 2>/dev/null; then
    # Where rustup cannot download, conda-forge has a toolchain with the same targets.
    toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/bestpath/rust-1.94
    for target in $targets; do
        package=rust-std-$target
        if [ "$target" = x86_64-pc-windows-gnu ]; then
            # It lacks the standard library for this one, so Cargo builds that from its source.
            package=rust-src
            export RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std,test
        fi
        if ! ls "$toolchain/conda-meta/$package"-1.94.0-* >/dev/null 2>&1; then
            action=$([ -d "$toolchain/conda-meta" ] && echo install || echo create)
            micromamba "$action" -y -q -p "$toolchain" -c conda-forge rust=1.94.0 "$package=1.94.0" || {
                echo "error: Rust has no $target; install it with \`rustup target add $target\`" >&2
                exit 1
            }
        fi
    done
    export PATH="$toolchain/bin:$PATH" CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
fi
