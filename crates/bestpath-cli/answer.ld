/* Keeps the code and the constants that `bestpath answer` needs at the front of the file.
 *
 * Linux maps a program's file in pieces of 64 kB to 2 MB around each page that is touched, and
 * counts all of that as the process's memory. Scattered over the whole program, the 200 kB of code that run
 * would count as 3 MB, and `descent` has 4 MB in all. The rest of the program can grow freely.
 *
 * Only names can choose the code: no linker orders by reachability, and fencing the pieces at run time
 * takes a third of a contest-sized run. So .ci/answer_memory.py fails when one of the project's own
 * patterns matches nothing, and when a function that is missed here takes the peak to 4 MB.
 */
SECTIONS {
  /* Unwinding fails in code that lies before its index. */
  .eh_frame_hdr : { *(.eh_frame_hdr) }
  .init : { KEEP(*(SORT_NONE(.init))) }
  .fini : { KEEP(*(SORT_NONE(.fini))) }
  .plt : { *(.plt) *(.iplt) }
  .text.answer : {
    /* Start-up. */
    *crt*.o(.text .text.startup) *(.text.main .text.__floatti* .text.*___rustc* .text.*std_detect* .text.*9core_arch*)
    /* The project's own. */
    *(.text.*8bestpath4main* .text.*12bestpath_cli3run* .text.*bestpath*input*Source* .text.*cli5input4name*)
    *(.text.*contest6answer* .text.*7contest9footprint* .text.*contest6preset* .text.*contest5input6reader*)
    *(.text.*bestpath_io*ints* .text.*8bestpath6stream6Stream* .text.*5model4grid4Grid7strided*)
    *(.text.*5model6checks* .text.*5model5rules* .text.*bestpath..model..rules* .text.*bestpath..model..number*Display*)
    *(.text.*8bestpath3sys4simd* .text.*3sys6memory10check_free* .text.*3sys6memory5taken* .text.*3sys6memory4grow*)
    *(.text.*3sys6memory6filled* .text.*3sys6memory6zeroed* .text.*4task9endpoints* .text.*6extent5Scale3new*)
    *(.text.*6Loader4load* .text.*6Loader8upcoming* .text.*i32*rows..kernels*)
    *(.text.*4rows4pass* .text.*4rows5lanes*5enter*)
    *(.text.*drop_in_place*engines..rows* .text.*drop_in_place*contest..spec* .text.*drop_in_place*bestpath..model*)
    /* The libraries'. The first two are the project's, but some builds inline them. */
    *(.text.*4rows5trail5Trail3new* .text.*cli6output5print*)
    *(.text.*detect_x86_level* .text.*memchr*count_raw* .text.*5slice6memchr*)
    *(.text._R*3std2rt* .text._R*3std2io* .text._R*3std3env* .text.*3std2rt10lang_start*)
    *(.text.*3std4sync*once* .text.*3std3sys*stack_overflow* .text.*3std3sys*short_backtrace*)
    *(.text.*3std3sys4args* .text.*3std3sys3env* .text.*3std3sys2fs*open_c* .text.*try_statx* .text.*3std3sys4sync*)
    *(.text._R*4core3fmt* .text._R*4core3str* .text.*4core4bstr* .text.*4core3ffi* .text.*String15from_utf8_lossy*)
    *(.text.*2io17default_write_fmt* .text.*default_write_fmt..Adapter* .text.*default_read_to_end* .text.*9bufwriter*)
    *(.text.*5Write9write_fmt* .text.*std..io..Chain* .text.*drop_in_place*std..io..buffered*)
    *(.text.*RawVecInner* .text.*join_generic_copy* .text.*Arc*drop_slow*)
    *(.text.*vectorize_avx2*)
    /* Every crate has its own copies of these, and only those of the crates that run are wanted. */
    *.bestpath.*(.text.*8grow_one* .text.*alloc..vec..Vec*clone* .text.*SpecFromIterNested* .text.*core..iter*fold* .text.*8call_mut*)
    *.bestpath.*(.text.*8Iterator8find_map* .text.*8Iterator8for_each* .text.*4core5array*)
    *.bestpath_contest.*(.text.*8grow_one* .text.*SpecFromIterNested* .text.*core..iter*fold*)
  }
  /* Large tables that it never reads. */
  .rodata.rest : { *.bestpath_map.*(.rodata*) *.encoding_rs.*(.rodata*) *.unicode_width.*(.rodata*) *.tiny_skia.*(.rodata*) }
} INSERT AFTER .rodata;
