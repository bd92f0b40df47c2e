# The Fortran module. Its parts are joined into one file, wefft.f90, which is installed whether or
# not it can be compiled here. The top directory includes this, since it enables the language.
set(fortran_source ${PROJECT_BINARY_DIR}/fortran/wefft.f90)
set(fortran_text "! The Fortran interface of wefft ${PROJECT_VERSION}. MIT licence.\n")
foreach(part c_api errors arrays devices plans problems execute interface)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS fortran/${part}.f90)
  file(READ ${CMAKE_CURRENT_LIST_DIR}/${part}.f90 part_text)
  string(APPEND fortran_text "\n${part_text}")
endforeach()
# file(CONFIGURE) keeps an unchanged file's time stamp.
file(CONFIGURE OUTPUT ${fortran_source} CONTENT "@fortran_text@" @ONLY)

if(NOT WEFFT_FORTRAN)
  return()
endif()
if(NOT CMAKE_Fortran_COMPILER_LOADED)
  # When cross-compiling, a search would find the build machine's compiler.
  if(NOT CMAKE_CROSSCOMPILING)
    include(CheckLanguage)
    check_language(Fortran)
  endif()
  if(NOT CMAKE_Fortran_COMPILER)
    return()
  endif()
  enable_language(Fortran)
endif()

# A compiler that is too old must not stop the build of the C library.
if(NOT WEFFT_FORTRAN_COMPILES)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  try_compile(WEFFT_FORTRAN_COMPILES ${PROJECT_BINARY_DIR}/fortran ${fortran_source}
    OUTPUT_VARIABLE fortran_log)
  unset(CMAKE_TRY_COMPILE_TARGET_TYPE)
endif()
if(NOT WEFFT_FORTRAN_COMPILES)
  message(WARNING "wefft's Fortran module is left out, as it does not compile:\n${fortran_log}")
  return()
endif()

set(fortran_modules ${PROJECT_BINARY_DIR}/fortran/modules)
add_library(wefft_fortran STATIC ${fortran_source})
target_include_directories(wefft_fortran INTERFACE $<BUILD_INTERFACE:${fortran_modules}>)
target_link_libraries(wefft_fortran PUBLIC wefft)
set_target_properties(wefft_fortran PROPERTIES
  EXPORT_NAME fortran Fortran_MODULE_DIRECTORY ${fortran_modules})
add_library(wefft::fortran ALIAS wefft_fortran)
