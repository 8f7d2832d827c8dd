find_package(Catch2 REQUIRED)
include(Catch)

file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS *_test.cpp)
file(GLOB test_support CONFIGURE_DEPENDS support/*.cpp)
add_executable(unit_tests ${unit_tests} ${test_support})
target_include_directories(unit_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(unit_tests PRIVATE -O0) # The tests' own code takes longer to optimise than to run.
target_link_libraries(unit_tests PRIVATE wb_cli wb_api Catch2::Catch2WithMain)
set_target_properties(unit_tests PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(file IN LISTS unit_tests test_support)
  cmake_path(GET file PARENT_PATH folder)
  cmake_path(GET folder FILENAME module)
  set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${module})
endforeach()
catch_discover_tests(unit_tests)

# The system's Python is the one that has the distribution's PyYAML and jsonschema.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB cli_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(file IN LISTS cli_tests)
  get_filename_component(name ${file} NAME_WE)
  add_test(NAME cli/${name} COMMAND ${SYSTEM_PYTHON} -B -m unittest ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_property(TEST cli/${name} PROPERTY ENVIRONMENT WIREBATCH=${PROJECT_BINARY_DIR}/wirebatch
                                                     WIREBATCH_SANITIZE=${WIREBATCH_SANITIZE})
endforeach()

add_subdirectory(fuzz)
add_subdirectory(bench EXCLUDE_FROM_ALL)

# A sanitized library cannot be loaded by an ordinary program.
if(NOT WIREBATCH_SANITIZE)
  add_test(NAME api/test_installed COMMAND ${SYSTEM_PYTHON} -B -m unittest test_installed
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/api)
  set_property(TEST api/test_installed PROPERTY ENVIRONMENT WIREBATCH_BUILD=${PROJECT_BINARY_DIR}
                                                            CMAKE=${CMAKE_COMMAND} CXX=${CMAKE_CXX_COMPILER})
endif()
