# The harnesses, replaying their seeds. scripts/fuzz.sh runs them under libFuzzer.
foreach(subject npy words cache)
  wefft_test(fuzz_${subject} fuzz_${subject}.c replay.c support.c)
  target_link_libraries(fuzz_${subject} PRIVATE wefft_commands)
  target_link_options(fuzz_${subject} PRIVATE
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=dlopen)
endforeach()
