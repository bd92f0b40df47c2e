# What WEFFT_SANITIZE does to the whole build. Instrumenting the CPU's codelets takes most of its
# time, so it has fewer instruction sets, which all come from one source.
set(sanitizer_flags_address -fsanitize=address,undefined,float-cast-overflow)
set(sanitizer_flags_thread -fsanitize=thread)
if(NOT DEFINED sanitizer_flags_${WEFFT_SANITIZE})
  message(FATAL_ERROR "WEFFT_SANITIZE is \"${WEFFT_SANITIZE}\", and must be address or thread")
endif()
add_compile_options(${sanitizer_flags_${WEFFT_SANITIZE}}
  -fno-sanitize-recover=all -O1 -g1 -fno-omit-frame-pointer)
add_link_options(${sanitizer_flags_${WEFFT_SANITIZE}})

# A call for each check compiles four times as fast as the check itself.
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  add_compile_options(--param=asan-instrumentation-with-call-threshold=0)
  set(sanitized_kernel_flags -Og --param=asan-stack=0 -fno-sanitize-address-use-after-scope)
endif()

# With two widths, short lines fall back on the narrower one, as they do in a full build.
if(WEFFT_SANITIZE STREQUAL address AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set(WEFFT_CPU_ISAS "sse2;avx2" CACHE STRING "")
else()
  set(WEFFT_CPU_ISAS portable CACHE STRING "")
endif()
