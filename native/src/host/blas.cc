// The CPU's kernels, ours and OpenBLAS's, as work that can be recorded and replayed.
#include "blas_call.h"
#include "cpu/gemm.h"
#include "host/device.h"
#include "vendor.h"

namespace gemmlab {

using namespace vendor;

namespace {

template <class T>
cpu::Gemm<T> GemmOf(const BlasCall& call, const Operands& operands) {
  return {call.trans_a,
          call.trans_b,
          call.m,
          call.n,
          call.k,
          static_cast<T>(call.alpha),
          static_cast<const T*>(operands.a),
          call.lda,
          static_cast<const T*>(operands.b),
          call.ldb,
          static_cast<T>(call.beta),
          static_cast<T*>(operands.c),
          call.ldc};
}

template <class Kernel>
void EnqueueGemm(const BlasCall& call, const Operands& operands, Kernel kernel) {
  if (call.precision == "fp64") {
    EnqueueOnHost([kernel, gemm = GemmOf<double>(call, operands)] { kernel(gemm); });
  } else {
    EnqueueOnHost([kernel, gemm = GemmOf<float>(call, operands)] { kernel(gemm); });
  }
}

void EnqueueNaive(const BlasCall& call, const Operands& operands) {
  EnqueueGemm(call, operands, [](const auto& gemm) { cpu::NaiveGemm(gemm); });
}

void EnqueueTuned(const BlasCall& call, const Operands& operands, int threads) {
  EnqueueGemm(call, operands, [threads](const auto& gemm) { cpu::TunedGemm(gemm, threads); });
}

std::string OpenOpenblas(const std::string& file) {
  void* library = OpenLibrary(file);
  OPENBLAS_FUNCTIONS(RESOLVE_FUNCTION)
  if (std::strstr(openblas_get_config(), "USE64BITINT")) {
    throw Failure(file + " is built with 64-bit integers, which GEMM Lab does not call");
  }
  return cblas_sgemm.file();
}

// Returns the count that OpenBLAS took, which its build may limit.
int SetOpenblasThreads(int threads) {
  openblas_set_num_threads(threads);
  return openblas_get_num_threads();
}

template <class T, auto& kGemm, auto& kGemv, auto& kDot, auto& kAsum, auto& kAmax, auto& kAmin>
std::function<void()> OpenblasWork(const BlasCall& call, const Operands& operands) {
  const auto g = GemmOf<T>(call, operands);
  const int trans_a = g.trans_a ? kCblasTransposed : kCblasPlain;
  const int trans_b = g.trans_b ? kCblasTransposed : kCblasPlain;
  if (call.op == "gemm") {
    return [=] {
      kGemm(kCblasColumnMajor, trans_a, trans_b, g.m, g.n, g.k, g.alpha, g.a, g.lda, g.b, g.ldb,
            g.beta, g.c, g.ldc);
    };
  }
  if (call.op == "gemv" || call.op == "rowsum") {
    return [=, rows = call.stored_rows(), columns = call.stored_columns()] {
      kGemv(kCblasColumnMajor, trans_a, rows, columns, g.alpha, g.a, g.lda, g.b, 1, g.beta, g.c, 1);
    };
  }
  if (call.op == "dot") return [=] { *g.c = kDot(g.m, g.a, 1, g.b, 1); };
  if (call.op == "asum") return [=] { *g.c = kAsum(g.m, g.a, 1); };
  auto* index = static_cast<int32_t*>(operands.c);
  return [=, find = call.op == "amax" ? kAmax : kAmin] { *index = find(g.m, g.a, 1); };
}

void EnqueueOpenblas(const BlasCall& call, const Operands& operands) {
  EnqueueOnHost(call.precision == "fp64"
                    ? OpenblasWork<double, cblas_dgemm, cblas_dgemv, cblas_ddot, cblas_dasum,
                                   cblas_idamax, cblas_idamin>(call, operands)
                    : OpenblasWork<float, cblas_sgemm, cblas_sgemv, cblas_sdot, cblas_sasum,
                                   cblas_isamax, cblas_isamin>(call, operands));
}

}  // namespace

void ExportCpuKernels(Napi::Object target) {
  Export(target, "instructionSet", cpu::TunedInstructionSet);
  Export(target, "enqueueNaive", EnqueueNaive);
  Export(target, "enqueueTuned", EnqueueTuned);
}

void ExportOpenblas(Napi::Object target) {
  Export(target, "open", OpenOpenblas);
  Export(target, "configuration", +[] { return std::string(openblas_get_config()); });
  Export(target, "coreName", +[] { return std::string(openblas_get_corename()); });
  Export(target, "setThreads", SetOpenblasThreads);
  Export(target, "enqueue", EnqueueOpenblas);
}

}  // namespace gemmlab
