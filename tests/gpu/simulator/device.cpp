// Gives a CPU build of torch one CUDA device: its guard, its generators and pinned memory.
#include <ATen/CPUGeneratorImpl.h>
#include <ATen/detail/CUDAHooksInterface.h>
#include <c10/core/CPUAllocator.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>
#include <c10/core/impl/alloc_cpu.h>

#include <mutex>
#include <unordered_set>

#include "native.h"

using namespace c10;

namespace {

enum SyncDebugMode { ALLOW, WARN, REFUSE };
int sync_debug_mode = ALLOW;
bool lags = false;

// There is one stream. Its work is done at once, but while the device `lags`, no event admits that.
struct Guard : impl::DeviceGuardImplInterface {
  DeviceType type() const override { return kCUDA; }
  DeviceIndex deviceCount() const noexcept override { return 1; }
  Device getDevice() const override { return GPU; }
  Device exchangeDevice(Device) const override { return GPU; }
  void setDevice(Device) const override {}
  void uncheckedSetDevice(Device) const noexcept override {}
  Stream getStream(Device) const override { return Stream(Stream::DEFAULT, GPU); }
  Stream getDefaultStream(Device device) const override { return getStream(device); }
  Stream getNewStream(Device device, int) const override { return getStream(device); }
  Stream exchangeStream(Stream stream) const override { return stream; }
  void record(void**, const Stream&, DeviceIndex, EventFlag) const override {}
  void block(void*, const Stream&) const override {}
  bool queryEvent(void*) const override { return !lags; }
  bool queryStream(const Stream&) const override { return !lags; }
  void synchronizeEvent(void*) const override { wait_for_device(); }
  void synchronizeStream(const Stream&) const override { wait_for_device(); }
  void synchronizeDevice(DeviceIndex) const override { wait_for_device(); }
};

struct Random : at::CPUGeneratorImpl {
  Random() {
    device_ = GPU;
    key_set_ = DispatchKeySet(DispatchKey::CUDA);
  }
  void set_current_seed(uint64_t seed) override {
    CPUGeneratorImpl::set_current_seed(seed);
    random64();  // one seed gives other numbers on a GPU than on a CPU
  }
  uint64_t get_offset() const override { return 0; }
  void set_offset(uint64_t) override {}
};

struct PinnedMemory : Allocator {
  static inline std::mutex mutex;
  static inline auto& blocks = *new std::unordered_set<const void*>;  // tensors may outlive static objects

  DataPtr allocate(size_t size) override {
    void* data = alloc_cpu(size);
    std::lock_guard lock(mutex);
    blocks.insert(data);
    return {data, data, release, Device(kCPU)};
  }
  static void release(void* data) {
    std::lock_guard lock(mutex);
    blocks.erase(data);
    free_cpu(data);
  }
  void copy_data(void* to, const void* from, size_t size) const override { default_copy_data(to, from, size); }
};

struct Hooks : at::CUDAHooksInterface {
  void init() const override {}
  bool isBuilt() const override { return true; }
  bool hasPrimaryContext(DeviceIndex) const override { return true; }
  bool isPinnedPtr(const void* data) const override { return is_pinned(data); }
  Allocator* getPinnedMemoryAllocator() const override {
    static auto* memory = new PinnedMemory;
    return memory;
  }
  const at::Generator& getDefaultGenerator(DeviceIndex) const override { return default_generator(); }
  at::Generator getNewGenerator(DeviceIndex) const override { return at::make_generator<Random>(); }
};

}  // namespace

at::Generator& default_generator() {
  static auto* generator = new at::Generator;
  return *generator;
}

bool is_pinned(const void* data) {
  std::lock_guard lock(PinnedMemory::mutex);
  return PinnedMemory::blocks.count(data);
}

void wait_for_device() {
  TORCH_CHECK(sync_debug_mode != REFUSE, "called a synchronizing CUDA operation");
  if (sync_debug_mode == WARN) TORCH_WARN("called a synchronizing CUDA operation");
}

extern "C" {

void add_device() {
  impl::device_guard_impl_registry[int(kCUDA)].store(new Guard);
  new (const_cast<at::CUDAHooksInterface*>(&at::detail::getCUDAHooks())) Hooks;  // torch has cached its stub
}

void set_default_generator(GeneratorImpl* generator) {
  default_generator() = at::Generator(intrusive_ptr<GeneratorImpl>::reclaim_copy(generator));
}

void set_sync_debug_mode(int mode) { sync_debug_mode = mode; }

int get_sync_debug_mode() { return sync_debug_mode; }

void set_lag(bool value) { lags = value; }
}
