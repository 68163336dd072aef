// Hopper's barriers, clusters and TMA (Tensor Memory Accelerator), a PTX instruction to a function.
// Shared memory is named by its 32-bit address throughout.
#pragma once

// A matrix as the driver describes it to TMA.
struct alignas(64) TensorMap {
  unsigned char opaque[128];
};

__device__ inline void PrefetchMap(const TensorMap& map) {
  asm volatile("prefetch.tensormap [%0];" ::"l"(&map) : "memory");
}

// A barrier opens when it has had all its arrivals and all the bytes that it was told to expect.
// It then starts over, and its parity flips.
__device__ inline void InitBarrier(unsigned barrier, int arrivals) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(arrivals));
}

__device__ inline void AwaitBarrier(unsigned barrier, unsigned parity) {
  asm volatile(
      "{ .reg .pred open;"
      "again: mbarrier.try_wait.parity.shared::cta.b64 open, [%0], %1;"
      "@!open bra again; }" ::"r"(barrier),
      "r"(parity)
      : "memory");
}

__device__ inline void ArriveExpecting(unsigned barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes)
               : "memory");
}

__device__ inline void Arrive(unsigned barrier) {
  asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(barrier) : "memory");
}

// Arrives at the barrier of the same address in a block of this cluster.
__device__ inline void ArriveInBlock(unsigned barrier, int rank) {
  asm volatile(
      "{ .reg .b32 remote;"
      "mapa.shared::cluster.u32 remote, %0, %1;"
      "mbarrier.arrive.shared::cluster.b64 _, [remote]; }" ::"r"(barrier),
      "r"(rank)
      : "memory");
}

// Makes new barriers visible to TMA and to the other blocks.
__device__ inline void PublishBarriers() {
  asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
}

__device__ inline void SyncCluster() {
  asm volatile("barrier.cluster.arrive.relaxed.aligned; barrier.cluster.wait.aligned;" ::
                   : "memory");
}

// Copies the box that starts at (x, y), x being the contiguous direction. What lies outside the
// matrix arrives as zeros, so edges need no code.
__device__ inline void LoadBox(unsigned to, const TensorMap& map, int x, int y, unsigned barrier) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
      " [%0], [%1, {%2, %3}], [%4];" ::"r"(to),
      "l"(&map), "r"(x), "r"(y), "r"(barrier)
      : "memory");
}

// The same, read once and delivered to every block of the cluster whose bit is set.
__device__ inline void MulticastBox(unsigned to, const TensorMap& map, int x, int y,
                                    unsigned barrier, unsigned short blocks) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
      ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(to),
      "l"(&map), "r"(x), "r"(y), "r"(barrier), "h"(blocks)
      : "memory");
}

namespace gemmlab {

// The same two for a stack of matrices, of which each has its own edges.
__device__ inline void LoadStackedBox(unsigned to, const TensorMap& map, int x, int y, int matrix,
                                      unsigned barrier) {
  asm volatile(
      "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
      " [%0], [%1, {%2, %3, %4}], [%5];" ::"r"(to),
      "l"(&map), "r"(x), "r"(y), "r"(matrix), "r"(barrier)
      : "memory");
}

__device__ inline void MulticastStackedBox(unsigned to, const TensorMap& map, int x, int y,
                                           int matrix, unsigned barrier, unsigned short blocks) {
  asm volatile(
      "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
      ".multicast::cluster [%0], [%1, {%2, %3, %4}], [%5], %6;" ::"r"(to),
      "l"(&map), "r"(x), "r"(y), "r"(matrix), "r"(barrier), "h"(blocks)
      : "memory");
}

// `LoadBox` for what L2 should give up first, so that it keeps the rest.
__device__ inline void StreamBox(unsigned to, const TensorMap& map, int x, int y,
                                 unsigned barrier) {
  asm volatile(
      "{ .reg .b64 policy; createpolicy.fractional.L2::evict_first.b64 policy;"
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.L2::cache_hint"
      " [%0], [%1, {%2, %3}], [%4], policy; }" ::"r"(to),
      "l"(&map), "r"(x), "r"(y), "r"(barrier)
      : "memory");
}

// Closes a group of stores, which may be empty.
__device__ inline void CommitStores() {
  asm volatile("cp.async.bulk.commit_group;" ::: "memory");
}

// `StoreBox` for a stack of matrices.
__device__ inline void StoreStackedBox(const TensorMap& map, int x, int y, int matrix,
                                       unsigned from) {
  asm volatile(
      "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];" ::"l"(&map),
      "r"(x), "r"(y), "r"(matrix), "r"(from)
      : "memory");
  CommitStores();
}

// Starts copying neighbours out of shared memory. Both addresses and the count are multiples of 16.
__device__ inline void StoreBytes(void* to, const void* from, unsigned bytes) {
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(to),
               "r"(unsigned(__cvta_generic_to_shared(from))), "r"(bytes)
               : "memory");
  CommitStores();
}

// Like `StoreBox`, but L2 adds the box to what is there.
__device__ inline void AddBox(const TensorMap& map, int x, int y, unsigned from) {
  asm volatile(
      "cp.reduce.async.bulk.tensor.2d.global.shared::cta.add.bulk_group [%0, {%1, %2}], [%3];" ::
          "l"(&map),
      "r"(x), "r"(y), "r"(from)
      : "memory");
  CommitStores();
}

// Orders this thread's reads and writes of shared memory before TMA's.
__device__ inline void FenceAsyncProxy() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

}  // namespace gemmlab

// Its name in users' files.
__device__ inline void PublishToCopyEngine() {
  gemmlab::FenceAsyncProxy();
}

// Starts copying a box out. What lies outside the matrix is dropped.
__device__ inline void StoreBox(const TensorMap& map, int x, int y, unsigned from) {
  asm volatile(
      "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
      "cp.async.bulk.commit_group;" ::"l"(&map),
      "r"(x), "r"(y), "r"(from)
      : "memory");
}

// Waits until at most this many of the thread's stores are still reading shared memory.
template <int kReading>
__device__ inline void AwaitStores() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(kReading) : "memory");
}
