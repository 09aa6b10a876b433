if(GEOCLUSTER_WITH_CUDA)
  geocluster_add_part(cuda STATIC
    assign_kernel.cu
    cuda_block.cpp
    cuda_device.cpp
    cuda_pair_engine.cpp
    cuda_range_engine.cpp
    foreign_memory.cpp
    memory.cpp
    message_kernel.cu
    range_kernel.cu
    swap_kernel.cu
    transfer.cpp)
  target_link_libraries(geocluster_cuda PRIVATE CUDA::cudart_static)
else()
  geocluster_add_part(cuda STATIC without_cuda.cpp)
endif()
target_link_libraries(geocluster_cuda PUBLIC geocluster::core)
