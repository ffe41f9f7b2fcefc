set(folder ${MEMGROVE_DATA_DIR}/workloads)
set(index "")
add_custom_target(workloads)

# workload(NAME DESCRIPTION SOURCES...)
function(workload name description)
  memgrove_guest_program(${name} OUTPUT_DIR ${folder} SOURCES ${ARGN} workload.c
    OPTIONS "-DWORKLOAD_NAME=\"${name}\"" "-DWORKLOAD_DESCRIPTION=\"${description}\"")
  add_dependencies(workloads guest_${name})
  set(index "${index}${name} = \"${description}\"\n" PARENT_SCOPE)
endfunction()

workload(hash-table "Persistent random insertions into a chained hash table"
  hash_table.c persistent.c)
workload(binary-tree "Persistent random insertions into a binary search tree"
  binary_tree.c persistent.c)
workload(red-black-tree "Persistent random insertions into a red-black tree, through a redo log"
  red_black_tree.c persistent.c)
workload(queue "Persistent insertions of random items into a linked queue" queue.c persistent.c)
workload(stream "Sequential reads and writes: a triad over three arrays" stream.c)
workload(pointer-chase "Dependent reads: one random cycle through every line" pointer_chase.c)
workload(random-update "Independent read-modify-writes at random places in a table" random_update.c)
workload(compute "Shifts and multiplies on a 2 KiB table, with almost no memory traffic" compute.c)
workload(sort "Quicksort through a comparison function, within the first-level caches" sort.c)
workload(n-body "Double-precision gravity among 32 bodies, with almost no memory traffic" n_body.c)
workload(large-code "A machine of 512 functions that outgrow the instruction cache" large_code.c)

file(CONFIGURE OUTPUT ${folder}/index.toml CONTENT "${index}")
