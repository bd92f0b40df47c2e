foreach(subject check npy problem_text reference scalar)
  wefft_test(cli_${subject} test_${subject}.c)
  target_link_libraries(cli_${subject} PRIVATE wefft_commands)
endforeach()

set(wefft $<TARGET_FILE:wefft_cli>)
set(here ${CMAKE_CURRENT_SOURCE_DIR})

# program_test(name environment command...): a test that exits with 77 where it has to be skipped.
function(program_test name environment)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
endfunction()

set(programs WEFFT=${wefft})
if(TARGET wefft_mpi_cli)
  list(APPEND programs WEFFT_MPI=$<TARGET_FILE:wefft_mpi_cli>)
endif()
foreach(subject commands public_words transform)
  program_test(cli_${subject} "${programs}"
    ${here}/run_pytest.sh ${WEFFT_PYTHON} ${here}/test_${subject}.py)
endforeach()

# Shrunken limits send tiny problems down the routes that only huge ones take otherwise.
set(shrunken WEFFT_LIMITS=tile_bytes=512,max_prime=13,max_radix=8)

# Each takes one core, since ctest runs several at once.
set(on_cpu ${wefft} verify --device cpu --jobs 1)
program_test(verify_cpu_sweep_low "" ${on_cpu} --sweep 1-1024)
program_test(verify_cpu_sweep_high "" ${on_cpu} --quick --sweep 1025-4096 --max-elements 1)
program_test(verify_cpu_random "" ${on_cpu} --random 2000 --max-elements 20000)
program_test(verify_cpu_threads "" ${wefft} verify --device cpu --jobs 2 --threads 3 --random 60
  --max-elements 200000)
program_test(verify_cpu_shrunken_sweep ${shrunken} ${on_cpu} --sweep 1-400)
program_test(verify_cpu_shrunken_random ${shrunken} ${on_cpu} --random 1000 --max-elements 10000)
program_test(verify_cpu_r2r "" ${on_cpu} --kinds r2r --sweep 1-70 --random 300 --max-elements 5000
  dct2:f32:8,batch=0 dst4:f64:20011 dct3+dst1:f32:300x200,inplace,ostrides=1/300)
program_test(verify_cpu_shrunken_r2r ${shrunken}
  ${on_cpu} --kinds r2r --sweep 40-100 --random 300 --max-elements 3000)

set(on_oclgrind ${here}/../on_oclgrind.sh ${wefft} verify --device opencl --quick --jobs 1)
program_test(verify_oclgrind_sweep "" ${on_oclgrind} --sweep 1-40 --max-elements 200)
program_test(verify_oclgrind_random "" ${on_oclgrind} --random 100 --max-elements 1000)
program_test(verify_oclgrind_shrunken_sweep ${shrunken},threads=32
  ${on_oclgrind} --sweep 60-80 --max-elements 250)
program_test(verify_oclgrind_shrunken_random ${shrunken},threads=32
  ${on_oclgrind} --random 60 --seed 2 --max-elements 600)
program_test(verify_oclgrind_r2r ""
  ${on_oclgrind} --kinds r2r --precisions f32 --sweep 20-21 --random 12 --max-elements 200)
program_test(verify_oclgrind_shrunken_r2r ${shrunken},threads=32
  ${on_oclgrind} --kinds r2r --precisions f64 --sweep 69-70 --max-elements 200)

program_test(verify_opencl "" ${here}/verify_opencl.sh ${wefft} --jobs 1
  c2c:f32:1000,batch=7 c2r:f64:12x30,inplace c2c:f16:64,batch=5,split r2c:f32:101,batch=3)
