if(NOT TARGET wefft_fortran)
  skipped_test(fortran "the Fortran module was not built")
  return()
endif()

add_library(fortran_testing STATIC testing.f90)
target_link_libraries(fortran_testing PUBLIC wefft::fortran)
# The module under test is optimised; its callers take a third of the time to compile like this.
target_compile_options(fortran_testing PUBLIC -O0)

add_custom_command(OUTPUT match_c.c match_c.f90 VERBATIM
  DEPENDS match_c.py ${PROJECT_SOURCE_DIR}/fortran/c_api.f90
  COMMAND ${WEFFT_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/match_c.py
    ${PROJECT_SOURCE_DIR}/fortran/c_api.f90 match_c.c match_c.f90)

function(fortran_test name)
  add_executable(fortran_${name} ${ARGN})
  target_link_libraries(fortran_${name} PRIVATE fortran_testing)
  add_test(NAME fortran_${name} COMMAND fortran_${name})
endfunction()

fortran_test(matches_c match_c.c match_c.f90)
foreach(subject transforms planewave refusals sections)
  fortran_test(${subject} test_${subject}.f90)
endforeach()

add_test(NAME fortran_public_names COMMAND ${CMAKE_Fortran_COMPILER} -c -I${fortran_modules}
  ${CMAKE_CURRENT_SOURCE_DIR}/public_names.f90)

add_test(NAME fortran_stops_without_stat COMMAND sh -c
  "! $<TARGET_FILE:fortran_refusals> stop 2> stop.log && grep 'wefft: the plan was not' stop.log")

add_skippable_test(fortran_refusals_opencl fortran_refusals opencl)
add_skippable_test(fortran_example apply_potential cpu)
