# Also a project of its own, which shows how to use an installed wefft:
#   cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=/where/wefft/is
cmake_minimum_required(VERSION 3.18)
project(wefft_examples LANGUAGES C)

if(NOT TARGET wefft::wefft)
  include(CheckLanguage)
  check_language(Fortran)
  if(CMAKE_Fortran_COMPILER)
    enable_language(Fortran)
  endif()
  find_package(wefft 0.1 REQUIRED OPTIONAL_COMPONENTS fortran)
endif()

function(example name)
  add_executable(${name} ${ARGN})
  target_compile_features(${name} PRIVATE c_std_11)
  target_link_libraries(${name} PRIVATE wefft::wefft m)
endfunction()

example(real_3d real_3d.c)
example(ewald ewald/main.c ewald/mesh.c ewald/sums.c ewald/system.c ewald/water.c)
example(hartree hartree.c)
example(open_poisson open_poisson.c)
example(heat_op heat_op.c)
example(rz_psatd rz_psatd/main.c rz_psatd/pulse.c rz_psatd/npy.c)

# An installed wefft has this target if it was built with the Fortran compiler in use.
if(TARGET wefft::fortran)
  add_executable(apply_potential apply_potential.f90)
  target_link_libraries(apply_potential PRIVATE wefft::fortran)
endif()
