// The card's copy bandwidth: the bytes read and written in a second, by the best of some copies.
//
//   nvcc -O3 -std=c++17 -arch=native -o bandwidth bandwidth.cu && ./bandwidth

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                        \
  if (cudaError_t error = (call)) {                                        \
    fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(error)); \
    exit(1);                                                               \
  }

constexpr size_t BYTES = size_t(1) << 30;  // far more than any cache
constexpr int COPIES = 20;

int main() {
  void *from, *to;
  cudaEvent_t start, stop;
  CHECK(cudaMalloc(&from, BYTES));
  CHECK(cudaMalloc(&to, BYTES));
  CHECK(cudaMemset(from, 1, BYTES));
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  float best = INFINITY;
  for (int copy = 0; copy < COPIES; copy++) {
    float ms;
    CHECK(cudaEventRecord(start));
    CHECK(cudaMemcpyAsync(to, from, BYTES, cudaMemcpyDeviceToDevice));
    CHECK(cudaEventRecord(stop));
    CHECK(cudaEventSynchronize(stop));
    CHECK(cudaEventElapsedTime(&ms, start, stop));
    best = std::min(best, ms);
  }
  printf("gb_per_s=%.1f\n", 2 * BYTES / (best * 1e6));
}
