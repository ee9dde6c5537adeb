# Each folder is one library, and links only the layers below it.
add_subdirectory(geometry)
add_subdirectory(coverage)
