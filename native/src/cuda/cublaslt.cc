// cuBLASLt: the algorithms that its heuristic offers for a call, each of which can be run.
#include "cuda/blas_types.h"

namespace gemmlab {

using namespace vendor;

namespace {

void* handle = nullptr;

std::string Open(const std::string& file) {
  void* library = OpenLibrary(file);
  CUBLASLT_FUNCTIONS(RESOLVE_FUNCTION)
  return cublasLtCreate.file();
}

using MatrixLayout = Owned<cublasLtMatrixLayoutDestroy>;

void Describe(MatrixLayout& layout, const std::string& type, bool transposed, int rows, int columns,
              int leading) {
  if (transposed) std::swap(rows, columns);
  CheckBlas(cublasLtMatrixLayoutCreate(layout.out(), DataType(type), rows, columns, leading));
}

struct Plan : Resource {
  explicit Plan(const BlasCall& call) : arithmetic(call) {
    CheckBlas(
        cublasLtMatmulDescCreate(matmul.out(), arithmetic.compute_type, arithmetic.scale_type));
    const int trans_a = Transposition(call.trans_a), trans_b = Transposition(call.trans_b);
    CheckBlas(cublasLtMatmulDescSetAttribute(matmul, kLtTransposeA, &trans_a, sizeof(trans_a)));
    CheckBlas(cublasLtMatmulDescSetAttribute(matmul, kLtTransposeB, &trans_b, sizeof(trans_b)));
    Describe(a, call.precision, call.trans_a, call.m, call.k, call.lda);
    Describe(b, call.precision, call.trans_b, call.k, call.n, call.ldb);
    Describe(c, call.output_type, false, call.m, call.n, call.ldc);
  }

  Arithmetic arithmetic;
  Owned<cublasLtMatmulDescDestroy> matmul;
  MatrixLayout a, b, c;
  void* workspace = BlasWorkspace();
  std::vector<LtHeuristic> algorithms;  // The heuristic's favourite first.
};

std::unique_ptr<Plan> MakePlan(const BlasCall& call, int most) {
  if (!handle) CheckBlas(cublasLtCreate(&handle));
  auto plan = std::make_unique<Plan>(call);

  Owned<cublasLtMatmulPreferenceDestroy> preference;
  CheckBlas(cublasLtMatmulPreferenceCreate(preference.out()));
  auto prefer = [&](int attribute, auto value) {
    CheckBlas(cublasLtMatmulPreferenceSetAttribute(preference, attribute, &value, sizeof(value)));
  };
  prefer(kLtMaxWorkspace, uint64_t{kBlasWorkspaceBytes});
  // A 16-bit output may not lower the precision of a split-k sum.
  if (call.output_type == "fp16" || call.output_type == "bf16") {
    prefer(kLtReductionMask, uint32_t{kLtReduceInComputeType});
  }

  int count = 0;
  plan->algorithms.resize(most);
  CheckBlas(cublasLtMatmulAlgoGetHeuristic(handle, plan->matmul, plan->a, plan->b, plan->c, plan->c,
                                           preference, most, plan->algorithms.data(), &count));
  if (count == 0) CheckBlas(kBlasNotSupported);
  plan->algorithms.resize(count);
  return plan;
}

size_t AlgorithmCount(Plan& plan) {
  return plan.algorithms.size();
}

Figures DescribeAlgorithm(Plan& plan, size_t index) {
  const LtHeuristic& chosen = plan.algorithms.at(index);
  auto setting = [&](int attribute) {
    int32_t value;
    size_t written;
    CheckBlas(cublasLtMatmulAlgoConfigGetAttribute(chosen.algorithm, attribute, &value,
                                                   sizeof(value), &written));
    return value;
  };
  return {{"algorithm", setting(kLtAlgorithmId)},
          {"tileId", setting(kLtTileId)},
          {"stagesId", setting(kLtStagesId)},
          {"splitK", setting(kLtSplitK)},
          {"workspaceBytes", chosen.workspace_bytes}};
}

void Enqueue(Plan& plan, size_t index, const Operands& operands) {
  CheckBlas(cublasLtMatmul(handle, plan.matmul, plan.arithmetic.alpha, operands.a, plan.a,
                           operands.b, plan.b, plan.arithmetic.beta, operands.c, plan.c, operands.c,
                           plan.c, plan.algorithms.at(index).algorithm, plan.workspace,
                           kBlasWorkspaceBytes, Stream()));
}

}  // namespace

void ExportCublasLt(Napi::Object target) {
  Export(target, "open", Open);
  Export(target, "version", BlasVersion<cublasLtGetProperty>);
  Export(target, "plan", MakePlan);
  Export(target, "algorithmCount", AlgorithmCount);
  Export(target, "describe", DescribeAlgorithm);
  Export(target, "enqueue", Enqueue);
}

}  // namespace gemmlab
