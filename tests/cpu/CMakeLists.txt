foreach(topic half memory ops threads)
  wefft_test(cpu_${topic} test_${topic}.c subject.c)
  target_link_libraries(cpu_${topic} PRIVATE wefft_cli_common)
endforeach()

set(here ${CMAKE_CURRENT_SOURCE_DIR})

foreach(isa IN LISTS WEFFT_CPU_ISAS)
  add_test(NAME cpu_memory_${isa} COMMAND cpu_memory)
  add_test(NAME cpu_verify_${isa}
    COMMAND ${here}/verify_isa.sh ${isa} 1100 400 $<TARGET_FILE:wefft_cli>)
  set_tests_properties(cpu_memory_${isa} cpu_verify_${isa} PROPERTIES
    SKIP_RETURN_CODE 77 ENVIRONMENT WEFFT_CPU_ISA=${isa})
  add_test(NAME cpu_ops_${isa} COMMAND test_random_ops cpu 5001 5400 20000)
  set_tests_properties(cpu_ops_${isa} PROPERTIES
    SKIP_REGULAR_EXPRESSION "no usable instruction set" ENVIRONMENT WEFFT_CPU_ISA=${isa})
endforeach()

foreach(isa neon wide)
  if(NOT isa IN_LIST WEFFT_CPU_ISAS)
    add_test(NAME cpu_verify_${isa} COMMAND
      ${here}/verify_other_build.sh ${isa} ${CMAKE_COMMAND} ${CMAKE_CURRENT_BINARY_DIR}/${isa})
    set_tests_properties(cpu_verify_${isa} PROPERTIES SKIP_RETURN_CODE 77 COST 100)
  endif()
endforeach()

# Long convolutions whose middle pass has two DFTs of different shapes inside each line.
add_test(NAME cpu_verify_convolutions COMMAND wefft_cli verify --device cpu --jobs 1 --quick
  c2r:f64:617269,stride=1,inplace,scale=3 c2c:f32:200003 c2c:f64:65539 r2c:f64:300007)

# Rader's algorithm: inside and across lines, in place, as a factor, and around real data.
add_test(NAME cpu_verify_rader COMMAND wefft_cli verify --device cpu --jobs 1 --quick
  c2c:f64:65537 c2c:f32:1009,inplace,scale=3 c2c:f32:97,batch=21,scale=3 c2c:f64:17x37x19
  c2c:f32:1552 r2c:f64:1552,batch=5 c2r:f32:2910,batch=9)
add_test(NAME cpu_picks_rader COMMAND wefft_cli explain --device cpu c2c:f64:257,batch=64)
set_tests_properties(cpu_picks_rader PROPERTIES PASS_REGULAR_EXPRESSION "permute back")
