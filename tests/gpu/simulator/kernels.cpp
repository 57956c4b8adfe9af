// The one kernel behind every CUDA operator. It applies CUDA's rules, and has the CPU's kernel do the work.
#include <ATen/CPUGeneratorImpl.h>
#include <ATen/core/Tensor.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <pthread.h>

#include <mutex>
#include <optional>

#include "native.h"

using namespace c10;
using at::Tensor;

// What sets an operator's CUDA kernel apart. `rules.py` has the same fields, and explains them.
struct Rule {
  uint64_t missing_types;
  uint32_t host_arguments;
  bool takes_host_scalars, waits, waits_for_masks, needs_one_type, cpu_needs_plain_strides;
};

namespace {

using Report = void (*)(const char* kind, const char* op, const char* text);
Report report;
bool has_started = false, is_forked = false;

constexpr size_t STAGED_BYTES = 64 * 1024;  // what the driver takes from pageable memory without a wait
constexpr DispatchKeySet ON_CPU(DispatchKey::CPU);

void relabel(const Storage& storage, Device device) {
  storage.unsafeGetStorageImpl()->_mutable_data_ptr_no_checks().unsafe_set_device(device);
}

void relabel(const Tensor& t, Device device) {
  struct Access : TensorImpl {
    void relabel(Device device) {
      _change_backend_component_keys(device);
      device_opt_ = device;
    }
  };
  static_cast<Access*>(t.unsafeGetTensorImpl())->relabel(device);
  if (t.has_storage()) relabel(t.storage(), device);
}

// A CPU tensor over the memory of `t`. Other threads may be reading `t` itself, so it keeps its label.
Tensor host_alias(const Tensor& t) {
  auto release = [](void* owner) { delete static_cast<Storage*>(owner); };
  DataPtr data(const_cast<void*>(t.storage().data()), new Storage(t.storage()), release, Device(kCPU));
  auto flags = t.key_set() & DispatchKeySet({DispatchKey::Conjugate, DispatchKey::Negative, DispatchKey::ZeroTensor});
  auto alias = make_intrusive<TensorImpl>(
      Storage(Storage::use_byte_size_t(), t.storage().nbytes(), std::move(data)), ON_CPU | flags, t.dtype());
  alias->set_sizes_and_strides(t.sizes(), t.strides(), t.storage_offset());
  return Tensor(std::move(alias));
}

template <class Visit>
void each_tensor(const IValue& value, const Visit& visit) {
  if (value.isTensor() && value.toTensor().defined()) visit(value.toTensor());
  if (value.isList())
    for (const IValue& item : value.toListRef()) each_tensor(item, visit);
}

// While it lives, the arguments of a call are the CPU's. Memory that the call may change is relabelled where it is.
class OnHost {
 public:
  OnHost(const FunctionSchema& schema, IValue* arguments) {
    bool adopts_memory = schema.name() == "aten::set_";
    for (size_t i = 0; i < schema.arguments().size(); i++) {
      if (adopts_memory || schema.arguments()[i].alias_info())
        each_tensor(arguments[i], [&](const Tensor& t) { borrow(t); });
      if (arguments[i].isStorage() && arguments[i].toStorage().device() == GPU)
        relabel(storage_ = arguments[i].toStorage(), kCPU);
    }
    for (size_t i = 0; i < schema.arguments().size(); i++) arguments[i] = for_host(arguments[i]);
  }

  ~OnHost() {
    for (const Tensor& t : borrowed_) relabel(t, GPU);
    if (storage_) relabel(storage_, GPU);
  }

 private:
  void borrow(const Tensor& t) {
    if (t.is_cuda()) relabel(borrowed_.emplace_back(t), kCPU);
  }

  IValue for_host(const IValue& value) {
    if (value.isDevice()) return Device(kCPU);
    if (value.isTensor() && value.toTensor().defined() && value.toTensor().is_cuda()) {
      const Tensor& t = value.toTensor();
      if (t.storage().device() == GPU) return host_alias(t);
      borrow(t);  // it shares memory with a tensor that is written, which the kernel must be able to see
    } else if (value.isTensorList() || value.isOptionalTensorList()) {
      impl::GenericList items(value.toList().elementType());
      for (const IValue& item : value.toListRef()) items.push_back(for_host(item));
      return items;
    }
    return value;
  }

  SmallVector<Tensor, 4> borrowed_;
  Storage storage_;
};

// While it lives, the CPU's default generator continues the stream of the call's CUDA generator.
class DeviceStream {
 public:
  explicit DeviceStream(IValue* arguments, size_t count) {
    for (IValue* value = arguments; value < arguments + count; value++)
      if (value->isGenerator()) device_ = std::exchange(*value, IValue()).toGenerator();
    TORCH_CHECK(device_.device() == GPU, "Expected a 'cuda' device type for generator but found 'cpu'");
    exchange_states();
  }

  ~DeviceStream() { exchange_states(); }

 private:
  void exchange_states() {
    at::Generator host = at::detail::getDefaultCPUGenerator();
    auto *a = host.unsafeGetGeneratorImpl(), *b = device_.unsafeGetGeneratorImpl();
    auto state = a->get_state();
    a->set_state(*b->get_state());
    b->set_state(*state);
  }

  static inline std::recursive_mutex mutex_;
  std::lock_guard<std::recursive_mutex> lock_{mutex_};
  at::Generator device_ = default_generator();
};

struct Kernel : OperatorKernel {
  explicit Kernel(Rule rule) : rule(rule) {}

  void operator()(const OperatorHandle& op, DispatchKeySet, Stack* stack) {
    TORCH_CHECK(!is_forked, "Cannot re-initialize CUDA in forked subprocess.");
    has_started = true;
    const FunctionSchema& schema = op.schema();
    size_t count = schema.arguments().size(), first = stack->size() - count;
    IValue* arguments = stack->data() + first;
    if (only_describes_memory(schema)) return op.redispatchBoxed(ON_CPU, stack);

    check_devices(schema, arguments);
    if (rule.waits || (rule.waits_for_masks && has_mask(arguments[1]))) wait_for_device();
    if (rule.needs_one_type) check_one_type(schema, arguments);
    std::optional<ScalarType> missing = missing_type(arguments, count);
    try {
      std::optional<DeviceStream> stream;
      if (op.hasTag(at::Tag::nondeterministic_seeded)) stream.emplace(arguments, count);
      OnHost on_host(schema, arguments);
      if (rule.cpu_needs_plain_strides)
        for (int i : {0, 1}) arguments[i] = arguments[i].toTensor().clone(MemoryFormat::Contiguous);
      op.redispatchBoxed(ON_CPU, stack);
    } catch (const Error& error) {
      report("error", schema.name().c_str(), error.what_without_backtrace());
      throw;
    }
    for (size_t i = 0; i < schema.returns().size(); i++)
      if (!schema.returns()[i].alias_info()) each_tensor((*stack)[first + i], [](const Tensor& t) { relabel(t, GPU); });
    if (missing) report("missing kernel", schema.name().c_str(), toString(*missing));
    TORCH_CHECK_NOT_IMPLEMENTED(!missing, schema.name(), " on CUDA is not implemented for '", *missing, "'");
  }

 private:
  static bool only_describes_memory(const FunctionSchema& schema) {
    const AliasInfo* alias = schema.returns().empty() ? nullptr : schema.returns()[0].alias_info();
    return (alias && !alias->isWrite()) || schema.name() == "aten::is_set_to";
  }

  static bool has_mask(const IValue& indices) {
    bool found = false;
    each_tensor(indices, [&](const Tensor& t) { found |= t.is_cuda() && t.scalar_type() == kBool; });
    return found;
  }

  static bool is_queued_copy(const FunctionSchema& schema, const IValue* arguments, size_t host) {
    if (schema.name() != "aten::copy_" || !arguments[2].toBool()) return false;
    const Tensor& t = arguments[host].toTensor();
    return is_pinned(t.storage().data()) || (host == 1 && t.nbytes() <= STAGED_BYTES);
  }

  void check_devices(const FunctionSchema& schema, const IValue* arguments) const {
    for (size_t i = 0; i < schema.arguments().size(); i++) {
      const Argument& declared = schema.arguments()[i];
      each_tensor(arguments[i], [&](const Tensor& t) {
        if (t.is_cuda()) return;
        if (rule.host_arguments >> i & 1) {
          if (t.numel() && !is_queued_copy(schema, arguments, i)) wait_for_device();
          return;
        }
        bool is_scalar = t.dim() == 0 && !declared.alias_info() && (rule.takes_host_scalars || declared.kwarg_only());
        TORCH_CHECK(is_scalar, "Expected all tensors to be on the same device, but found at least two devices, cuda:0 ",
                    "and cpu! (argument ", declared.name(), " of ", schema.name(), ")");
      });
    }
  }

  static void check_one_type(const FunctionSchema& schema, const IValue* arguments) {
    auto weights = arguments[0].toListRef();
    for (size_t i = 1; i < schema.arguments().size(); i++) {
      if (!arguments[i].isTensorList() || schema.arguments()[i].name() == "state_steps") continue;
      auto others = arguments[i].toListRef();
      for (size_t j = 0; j < others.size(); j++) {
        const Tensor &t = others[j].toTensor(), &weight = weights[j].toTensor();
        bool is_alike = t.dtype() == weights[0].toTensor().dtype() && t.is_non_overlapping_and_dense();
        for (int64_t axis = 0; axis < t.dim(); axis++) is_alike &= t.size(axis) == 1 || t.stride(axis) == weight.stride(axis);
        TORCH_CHECK(is_alike, "the lists of ", schema.name(), " must have same dtype, device, and layout");
      }
    }
  }

  std::optional<ScalarType> missing_type(const IValue* arguments, size_t count) const {
    if (!rule.missing_types || !count || !arguments[0].isTensor()) return {};
    const Tensor& t = arguments[0].toTensor();
    if (t.numel() && rule.missing_types >> int(t.scalar_type()) & 1) return t.scalar_type();
    return {};
  }

  Rule rule;
};

}  // namespace

extern "C" {

void start_kernels(Report callback) {
  report = callback;
  pthread_atfork(nullptr, nullptr, [] { is_forked = has_started; });
}

void add_kernel(const char* name, const char* overload, Rule rule) {
  auto kernel = KernelFunction::makeFromBoxedFunctor(std::make_unique<Kernel>(rule));
  new RegistrationHandleRAII(Dispatcher::singleton().registerImpl(  // for the life of the process
      {name, overload}, DispatchKey::CUDA, std::move(kernel), std::nullopt, nullptr, "the simulated GPU"));
}

int type_number(const TensorImpl* t) { return int(typeMetaToScalarType(t->dtype())); }
}
