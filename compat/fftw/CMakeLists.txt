# libfftw3 and libfftw3f from one source, each with its _threads and _omp companion.
find_package(OpenMP QUIET COMPONENTS C)

function(wefft_fftw_library name definitions)
  wefft_drop_in(wefft_${name} fftw ${name} 3 ${ARGN} entry_threads.c)
  target_compile_definitions(wefft_${name} PRIVATE ${definitions})
  # Its calls to its own entry points must not reach the real library in the same process.
  target_link_options(wefft_${name} PRIVATE LINKER:-Bsymbolic-functions)
endfunction()

function(wefft_fftw name definitions)
  wefft_fftw_library(${name} "${definitions}"
    dft.c entry_describe.c entry_execute.c entry_memory.c entry_plan.c entry_plan_fortran.c
    entry_wisdom.c foreign.c plan.c planner.c r2r.c r2r_recipe.c threading.c wisdom.c workspaces.c)
  target_link_libraries(wefft_${name} PRIVATE m ${CMAKE_DL_LIBS} Threads::Threads)

  foreach(companion ${name}_threads ${name}_omp)
    wefft_fftw_library(${companion} "${definitions}")
    target_link_libraries(wefft_${companion} PRIVATE wefft_${name})
    set_property(TARGET wefft_${companion} APPEND PROPERTY INSTALL_RPATH "$ORIGIN")
  endforeach()

  # Without OpenMP this companion uses wefft's pool, as the other does.
  if(OpenMP_C_FOUND)
    target_sources(wefft_${name}_omp PRIVATE openmp.c)
    target_link_libraries(wefft_${name}_omp PRIVATE OpenMP::OpenMP_C)
    # The main library keeps a pointer to its loop.
    target_link_options(wefft_${name}_omp PRIVATE LINKER:-z,nodelete)
  endif()
endfunction()

wefft_fftw(fftw3 "")
wefft_fftw(fftw3f SINGLE_PRECISION)
