# A project of its own, built against an installed wirebatch.
cmake_minimum_required(VERSION 3.16)
project(embedding CXX)

find_package(wirebatch 1.0 REQUIRED)
add_executable(embedding main.cpp)
target_link_libraries(embedding PRIVATE wirebatch::wirebatch)
