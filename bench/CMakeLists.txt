# `wefft bench`. It uses only wefft's public interface, and finds every peer at run time.
add_library(wefft_bench STATIC
  arena.c command.c json.c library.c planning.c problem.c race.c random_suites.c roster.c row.c
  sample.c suites.c table.c timing.c
  backends/cpu.c backends/cuda.c backends/hip.c backends/opencl.c
  peers/copy.c peers/cufft.c peers/fftw.c peers/mkl.c peers/wefft.c
  pipelines/fixture.c pipelines/fused.c pipelines/kernel_source.c pipelines/kernels.c
  pipelines/loops.c pipelines/nvrtc.c pipelines/recipe.c pipelines/suites.c pipelines/tables.c
  pipelines/unfused.c
  rz/check.c rz/race.c rz/vendor.c)
# As in the library's kernels.
set_source_files_properties(pipelines/loops.c PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
target_include_directories(wefft_bench PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(wefft_bench PUBLIC wefft_cli_common PRIVATE m ${CMAKE_DL_LIBS})

add_subdirectory(modules)
add_subdirectory(tune)
