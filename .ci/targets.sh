# Sourced: gets a Rust that can compile for each of $targets.
# shellcheck disable=SC2086
if ! rustup target add $targets 2>/dev/null; then
    # Where rustup cannot download, conda-forge has a toolchain with the same targets.
    toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/bestpath/rust-1.94
    for target in $targets; do
        if [ ! -d "$toolchain/lib/rustlib/$target" ]; then
            action=$([ -d "$toolchain/conda-meta" ] && echo install || echo create)
            # shellcheck disable=SC2046
            micromamba "$action" -y -q -p "$toolchain" -c conda-forge rust=1.94.0 $(printf 'rust-std-%s=1.94.0 ' $targets) || {
                echo "error: Rust has no $target; install it with \`rustup target add $target\`" >&2
                exit 1
            }
        fi
    done
    export PATH="$toolchain/bin:$PATH" CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
fi
