# These programs need no cmocka, so that scripts/gpu-check.sh can build them on a GPU host.
add_library(wefft_stress OBJECT
  failures.c flat.c float_mode.c main.c sabotage.c station.c threads.c transforms.c
  vendor_calls.c)
target_include_directories(wefft_stress PRIVATE ${PROJECT_SOURCE_DIR}/cli)
target_link_libraries(wefft_stress PUBLIC wefft_test_samples ${CMAKE_DL_LIBS})
foreach(function malloc calloc realloc strdup posix_memalign aligned_alloc free pthread_create dlsym)
  target_link_options(wefft_stress INTERFACE LINKER:--wrap=${function})
endforeach()

add_executable(stress subjects.c)
target_link_libraries(stress PRIVATE wefft_stress)

# The wrappers reach only what is linked statically, so these take the drop-in's sources.
function(drop_in_stress name library)
  get_target_property(sources ${library} SOURCES)
  list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/compat/${name}/ REGEX "^[^/]")
  add_executable(stress_${name} ${name}_subjects.c ${sources})
  target_link_libraries(stress_${name} PRIVATE wefft_compat_common wefft_stress)
endfunction()

drop_in_stress(fftw wefft_fftw3)
drop_in_stress(cufft wefft_cufft)
drop_in_stress(clfft wefft_clfft)
target_link_options(stress_cufft PRIVATE LINKER:--wrap=wefft_device_adopt_cuda)
if(NOT WEFFT_TESTS)
  return()
endif()

# stress_test(program test device variant arguments...). The variant "large" has the usual limits.
# "cuda" is the idle driver, which runs nothing, and "opencl" is PoCL on a machine with no GPU.
function(stress_test program test device variant)
  set(environment)
  if(NOT device STREQUAL opencl)
    set(environment LD_LIBRARY_PATH=$<TARGET_FILE_DIR:idle_cuda>)
  endif()
  if(variant STREQUAL large)
    list(APPEND ARGN --large)
  else()
    list(APPEND environment
      WEFFT_LIMITS=tile_bytes=1024,threads=16,max_prime=7,max_radix=8,cluster=1)
  endif()
  program_test(${program}_${test}_${device}_${variant} "${environment}"
    ${program} ${test} ${device} ${ARGN})
endfunction()

foreach(device cpu opencl cuda)
  foreach(test failures devices flat threads)
    stress_test(stress ${test} ${device} small)
  endforeach()
endforeach()
stress_test(stress failures cpu large --sample=20)
stress_test(stress threads cpu large)
stress_test(stress rounding cpu large)
stress_test(stress caches opencl small plain)
stress_test(stress caches cuda small long rz)
stress_test(stress targets cuda small plain)
stress_test(stress failures cuda measured measured --sample=20)

foreach(test failures threads)
  stress_test(stress_fftw ${test} cpu small)
  stress_test(stress_cufft ${test} cpu small)
  stress_test(stress_clfft ${test} opencl small)
endforeach()
stress_test(stress_fftw threads cpu large)
stress_test(stress_cufft failures cuda small r2c)
