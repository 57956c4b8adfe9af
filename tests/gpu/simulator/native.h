// What the two halves of the simulator share.
#pragma once
#include <ATen/core/Generator.h>
#include <c10/core/Device.h>

inline const c10::Device GPU(c10::kCUDA, 0);

at::Generator& default_generator();
bool is_pinned(const void* data);
// Stands for the host waiting for the device, which `torch.cuda.set_sync_debug_mode` can forbid.
void wait_for_device();
