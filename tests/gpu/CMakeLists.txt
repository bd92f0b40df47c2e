# Plans from plain limits, and runs generated kernels on the host, compiling them as the tests run.
add_library(wefft_gpu_testing STATIC
  draft.c fiber.c guarded.c host_kernel.c planning.c simulator.c traits.c trial.c)
target_include_directories(wefft_gpu_testing PRIVATE
  ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests ${CMOCKA_INCLUDE_DIR})
target_compile_definitions(wefft_gpu_testing PRIVATE
  HOST_COMPILER="${CMAKE_C_COMPILER}" KERNEL_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(wefft_gpu_testing PUBLIC wefft_commands ${CMOCKA_LIBRARY} ${CMAKE_DL_LIBS})

foreach(name test_simulated test_simulator test_index_width test_source test_random_source
    test_nvrtc)
  wefft_test(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE wefft_gpu_testing)
endforeach()

# A locale with a decimal comma is seldom installed, but its definition usually is.
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
if(NOT EXISTS ${locales}/de_DE.UTF-8/LC_NUMERIC)
  file(MAKE_DIRECTORY ${locales})
  execute_process(COMMAND localedef -i de_DE -f UTF-8 ${locales}/de_DE.UTF-8
    OUTPUT_QUIET ERROR_QUIET)
endif()
if(EXISTS ${locales}/de_DE.UTF-8/LC_NUMERIC)
  set_tests_properties(test_source PROPERTIES ENVIRONMENT LOCPATH=${locales})
endif()

# What links to this can open the device "simulated".
add_library(wefft_simulated_device INTERFACE)
target_sources(wefft_simulated_device INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/simulated_device.c)
target_include_directories(wefft_simulated_device INTERFACE
  ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(wefft_simulated_device INTERFACE wefft_gpu_testing)
target_link_options(wefft_simulated_device INTERFACE LINKER:--wrap=wefft_device_open)
