target_sources(wefft_objects PRIVATE
  arena.c arrange.c builder.c chain.c fetch.c isa.c phase.c pool.c program.c rader.c radices.c
  run.c segment.c spans.c stages.c turns.c)

# The instruction sets: vector bytes, then compiler flags. "portable" needs only the compiler's
# vector extensions. "wide" is the same with AVX-512's width, to test that width on any machine.
set(isa_portable 16)
set(isa_wide 64 -Wno-psabi -O1)
set(isa_sse2 16 -msse2)
set(isa_avx2 32 -mavx2 -mfma)
set(isa_avx512 64 -mavx512f -mavx512dq -mavx512vl -mfma)
set(isa_neon 16)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set(default_isas sse2 avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
  set(default_isas neon)
else()
  set(default_isas portable)
endif()
set(WEFFT_CPU_ISAS "${default_isas}" CACHE STRING
  "The CPU instruction sets to build: any of sse2, avx2, avx512, neon, portable and wide")
set(WEFFT_HOST_CC cc CACHE STRING "When cross-compiling, the compiler for the build machine")

# ---- The codelets, printed once for all instruction sets ----

set(src ${PROJECT_SOURCE_DIR}/src)
set(printer_sources ${src}/cpu/print_codelets.c ${src}/codegen/butterfly.c ${src}/codegen/expr.c
  ${src}/base/integer.c ${src}/base/roots.c ${src}/base/writer.c)
if(CMAKE_CROSSCOMPILING)
  set(printer ${CMAKE_CURRENT_BINARY_DIR}/print_codelets)
  add_custom_command(OUTPUT ${printer} DEPENDS ${printer_sources} ${src}/cpu/sweep.h VERBATIM
    COMMAND ${WEFFT_HOST_CC} -std=c11 -I${src} -I${PROJECT_SOURCE_DIR}/include ${printer_sources}
      -lm -o ${printer})
else()
  set(printer wefft_print_codelets)
  add_executable(${printer} ${printer_sources})
  target_include_directories(${printer} PRIVATE ${src} ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${printer} PRIVATE m)
endif()

set(printed_files)
foreach(part RANGE 5)
  set(file ${CMAKE_CURRENT_BINARY_DIR}/codelets${part}.c)
  # Unchanged text keeps its time stamp, so that it is not compiled again.
  add_custom_command(OUTPUT ${file}.stamp BYPRODUCTS ${file} DEPENDS ${printer} VERBATIM
    COMMAND ${printer} ${part} ${file}.stamp
    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${file}.stamp ${file})
  list(APPEND printed_files ${file})
endforeach()
list(TRANSFORM printed_files APPEND .stamp OUTPUT_VARIABLE stamps)
add_custom_target(wefft_codelets DEPENDS ${stamps})
add_dependencies(wefft_objects wefft_codelets)

# ---- The kernels, compiled for each instruction set and precision ----

# CMake compiles a file once for a library, so each target gets a file that includes it.
function(add_kernel_file file isa bits)
  get_filename_component(name ${file} NAME_WE)
  set(stub ${CMAKE_CURRENT_BINARY_DIR}/${isa}_f${bits}_${name}.c)
  file(CONFIGURE OUTPUT ${stub} CONTENT "#include \"${file}\" // NOLINT\n")
  set(flags ${isa_${isa}})
  list(POP_FRONT flags vector_bytes)
  math(EXPR scalar_bytes "${bits} / 8")
  target_sources(wefft_objects PRIVATE ${stub})
  set_source_files_properties(${stub} TARGET_DIRECTORY wefft_objects PROPERTIES
    OBJECT_DEPENDS ${file}
    COMPILE_OPTIONS
      "-O2;-ffp-contract=fast;-fno-strict-aliasing;${ARGN};${flags};${sanitized_kernel_flags}"
    COMPILE_DEFINITIONS
      "WF_TARGET=${isa}_f${bits};WF_SCALAR_BYTES=${scalar_bytes};WF_VECTOR_BYTES=${vector_bytes}")
endfunction()

# Straight-line code gains nothing from GCC's -O2, which takes half as long again, except for the
# fused multiply-adds that the second flag brings. The third keeps the printer's order.
set(codelet_flags -g0)
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  list(APPEND codelet_flags -O1 -fexpensive-optimizations -fno-tree-ter)
  # Under sanitizers, only accesses to memory are checked: the rest would take minutes to compile.
  list(APPEND codelet_flags -fno-sanitize=undefined -fno-sanitize-address-use-after-scope)
endif()

foreach(isa IN LISTS WEFFT_CPU_ISAS)
  if(NOT DEFINED isa_${isa})
    message(FATAL_ERROR "WEFFT_CPU_ISAS has an unknown instruction set: ${isa}")
  endif()
  string(TOUPPER ${isa} upper)
  set_property(SOURCE isa.c TARGET_DIRECTORY wefft_objects APPEND PROPERTY
    COMPILE_DEFINITIONS WF_BUILD_${upper})
  foreach(bits 32 64)
    foreach(name move permute pointwise turn)
      add_kernel_file(${src}/cpu/kernels/${name}.c ${isa} ${bits})
    endforeach()
    foreach(file IN LISTS printed_files)
      add_kernel_file(${file} ${isa} ${bits} ${codelet_flags})
    endforeach()
  endforeach()
endforeach()
