// Neighbouring elements that move in one instruction.
#pragma once

// Its address must be a multiple of its size, which is at most 16 bytes.
template <class T, int kCount>
struct alignas(sizeof(T) * kCount) Packet {
  T values[kCount];
};

template <int kCount, class T>
__device__ inline Packet<T, kCount> LoadPacket(const T* first) {
  return *reinterpret_cast<const Packet<T, kCount>*>(first);
}

template <int kCount, class T>
__device__ inline void StorePacket(T* first, Packet<T, kCount> packet) {
  *reinterpret_cast<Packet<T, kCount>*>(first) = packet;
}
