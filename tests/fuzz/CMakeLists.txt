# Every build compiles the targets, so that they keep up with the readers. scripts/fuzz links and runs them.
foreach(name board convert kicad map_file results specctra)
  add_library(fuzz_${name}_objects OBJECT ${name}.cpp)
  target_link_libraries(fuzz_${name}_objects PUBLIC wb_formats)
  if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
    add_executable(fuzz_${name})
    target_link_libraries(fuzz_${name} PRIVATE fuzz_${name}_objects -fsanitize=fuzzer)
  endif()
endforeach()
