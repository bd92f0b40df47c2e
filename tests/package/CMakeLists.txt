# wefft as outside projects use it. One test installs and moves the tree, which the others share.
set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(environment WEFFT_PREFIX=${CMAKE_CURRENT_BINARY_DIR}/moved CMAKE=${CMAKE_COMMAND}
  CC=${CMAKE_C_COMPILER} "CFLAGS=${CMAKE_C_FLAGS}" MPICC= FC=)
if(TARGET wefft_mpi)
  list(APPEND environment MPICC=${MPI_C_COMPILER})
endif()
if(TARGET wefft_fortran)
  list(APPEND environment FC=${CMAKE_Fortran_COMPILER})
endif()
# A function sees the variables of its caller, which may be in another directory.
set_property(GLOBAL PROPERTY wefft_client_environment "${environment}")

# client_test(name command...): a test of the moved tree. MPICC and FC are empty for what was not
# built.
function(client_test name)
  get_property(environment GLOBAL PROPERTY wefft_client_environment)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES
    FIXTURES_REQUIRED moved_tree SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
endfunction()

client_test(package_install ${here}/install.sh ${PROJECT_BINARY_DIR} ${PROJECT_VERSION})
set_tests_properties(package_install PROPERTIES FIXTURES_REQUIRED "" FIXTURES_SETUP moved_tree)
foreach(way headers find_package pkg_config add_subdirectory)
  client_test(package_${way} ${here}/${way}.sh)
endforeach()
