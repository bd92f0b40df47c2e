# The extension module. pip installs it beside the package's sources; any other build also lays out
# the whole package in the build folder, for PYTHONPATH=BUILD/python.
if(WEFFT_PYTHON AND NOT SKBUILD)
  find_program(Python_EXECUTABLE ${WEFFT_PYTHON})
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

add_library(wefft_python MODULE core/handles.c core/module.c core/plans.c core/run.c)
target_compile_definitions(wefft_python PRIVATE Py_LIMITED_API=0x030B0000)
target_link_libraries(wefft_python PRIVATE wefft_static Python::Module)
# The library's symbols stay inside, so that another libwefft in the process cannot mix with them.
target_link_options(wefft_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(wefft_python PROPERTIES
  OUTPUT_NAME _core PREFIX "" SUFFIX .abi3.so LIBRARY_OUTPUT_DIRECTORY wefft)
install(TARGETS wefft_python LIBRARY DESTINATION wefft COMPONENT python EXCLUDE_FROM_ALL)

if(NOT SKBUILD)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} wefft/*.py)
  foreach(source ${sources})
    configure_file(${source} ${source} COPYONLY)
  endforeach()
endif()
