/* Keeps the code that `bestpath answer` runs in one segment of its own.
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
    *(.text.*8bestpath4main* .text.*8bestpath3cli*run* .text.*8bestpath6output* .text.*bestpath*input*Source*)
    *(.text.*8bestpath5input4name* .text.*7contest7Command* .text.*contest6answer* .text.*7contest9footprint* .text.*contest*reset*)
    *(.text.*bestpath_io*ints* .text.*8bestpath6stream6Stream* .text.*5model4grid*)
    *(.text.*5model6checks* .text.*bestpath..model..rules* .text.*bestpath..model..number*)
    *(.text.*8bestpath3sys4simd* .text.*8bestpath3sys6memory* .text.*4task9endpoints* .text.*4task4load*)
    *(.text.*4task6extent* .text.*7engines4rows* .text.*engines..rows*)
    /* The libraries'. */
    *(.text.*9ValueEnum* .text.*vectorize_avx2* .text.*detect_x86_level* .text.*memchr*)
    *(.text.*3std2rt* .text.*3std2io* .text.*std..io..* .text.*3std3env* .text.*3std2fs* .text.*3std4path*)
    *(.text.*3std4sync*once* .text.*3std3sys*stack_overflow* .text.*3std3sys*short_backtrace*)
    *(.text.*3std3sys4args* .text.*3std3sys3env* .text.*3std3sys2fs* .text.*3std3sys4sync*)
    *(.text._R*4core3fmt* .text.*4core3str* .text.*4core4bstr* .text.*4core3ffi* .text.*4core4iter*)
    *(.text.*GenericShunt* .text.*raw_vec* .text.*5alloc3str* .text.*5alloc6string* .text.*from_iter*)
    *(.text.*core..array..drain* .text.*adapters..map..Map*4fold* .text.*Arc*drop_slow* .text.*IntoIter*4drop*)
    *(.text.*drop_in_place*bestpath* .text.*drop_in_place*std..* .text.*alloc..vec..Vec*clone*)
  }
} INSERT AFTER .rodata;
