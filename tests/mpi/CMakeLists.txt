set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(examples ${PROJECT_SOURCE_DIR}/examples)

if(MPI_C_FOUND)
  # It needs no cmocka, for scripts/gpu-check.sh, and it is a client of the shared libraries.
  add_executable(test_mpi_plans test_plans.c
    ${examples}/ewald/mesh.c ${examples}/ewald/system.c ${examples}/ewald/water.c)
  target_include_directories(test_mpi_plans PRIVATE ${examples})
  target_compile_definitions(test_mpi_plans PRIVATE
    DEFAULT_DATA_FOLDER="${PROJECT_SOURCE_DIR}/../shared/data")
  target_link_libraries(test_mpi_plans PRIVATE wefft_mpi m)
endif()
if(NOT WEFFT_TESTS)
  return()
endif()

wefft_test(mpi_decomposition test_decomposition.c)
target_link_libraries(mpi_decomposition PRIVATE wefft_mpi_boxes)

function(mpi_test name environment)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES
    SKIP_RETURN_CODE 77 TIMEOUT 120 ENVIRONMENT "${environment}")
endfunction()

if(NOT MPI_C_FOUND)
  mpi_test(mpi "" sh -c "echo 'skipped: MPI was not found' && exit 77")
  return()
endif()

set(mpirun ${here}/mpirun.sh)
set(program $<TARGET_FILE:wefft_mpi_cli>)
set(on_cpu ${program} verify --device cpu --max-elements 3000)
# Tiny arrays then take many chunks, outgrow the ring, and have messages that must be cut.
set(lowered WEFFT_MPI_CHUNK_BYTES=256 WEFFT_MPI_MESSAGE_BYTES=200)
set(few_planes c2c:f32:2x3x40 r2c:f64:64x64x1 c2r:f32:1x2x9 c2c:f64:3x2 pme:f64:3x4x5
  c2c:f32:4x4,batch=0)
foreach(ranks 1 2 3 5 7)
  mpi_test(mpi_verify_${ranks} ""
    ${mpirun} ${ranks} ${on_cpu} --random 80 --seed ${ranks}000 ${few_planes})
  mpi_test(mpi_verify_${ranks}_lowered "${lowered}"
    ${mpirun} ${ranks} ${on_cpu} --random 50 --seed ${ranks}500)
endforeach()
# Planes of a multiple of 4 KiB get gaps in the scratch arrays.
mpi_test(mpi_verify_gaps "" ${mpirun} 2 ${program} verify --device cpu
  c2c:f64:8x32x32 c2c:f32:16x32x32,inplace r2c:f64:6x4x510 c2r:f32:8x16x126 pme:f64:8x32x30)
# With shrunken tiles the local plans need workspace.
mpi_test(mpi_verify_workspace "${lowered};WEFFT_LIMITS=tile_bytes=512,max_prime=13,max_radix=8"
  ${mpirun} 3 ${on_cpu} --random 100)
# As across hosts: no rank shares memory with another, or only some do.
mpi_test(mpi_verify_apart "${lowered};WEFFT_MPI_SHARED_MEMORY=0" ${mpirun} 3 ${on_cpu} --random 100)
mpi_test(mpi_verify_partly_apart "${lowered}"
  ${mpirun} 3 ${on_cpu} --random 60 : -np 2 env WEFFT_MPI_SHARED_MEMORY=0 ${on_cpu} --random 60)
mpi_test(mpi_verify_staged "${lowered};WEFFT_MPI_GPU_AWARE=0" ${mpirun} 3 ${on_cpu} --random 100)
mpi_test(mpi_verify_oclgrind WEFFT_MPI_CHUNK_BYTES=512 ${here}/on_oclgrind.sh 2
  ${program} verify --device opencl --max-elements 200 --random 3 pme:f32:4x6x5)

mpi_test(mpi_plans "" ${mpirun} 5 $<TARGET_FILE:test_mpi_plans> cpu)
mpi_test(mpi_commands WEFFT_MPI=${program}
  ${here}/../cli/run_pytest.sh ${WEFFT_PYTHON} ${here}/test_commands.py)
add_test(NAME mpi_exports COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM}
  -DLIBRARY=$<TARGET_FILE:wefft_mpi> -DHEADERS=${PROJECT_SOURCE_DIR}/include/wefft -DOF_MPI=ON
  -P ${here}/../api/exports.cmake)
