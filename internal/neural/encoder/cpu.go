//go:build goexperiment.simd

package encoder

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// Available returns nil, as this build has the vector code.
func Available() error { return nil }

// Fastest returns the fastest precision on this CPU, with or without Int8.
func Fastest(allowInt8 bool) Precision {
	dotProduct := cpu.ARM64.HasASIMDDP && (runtime.GOOS == "linux" || runtime.GOOS == "darwin")
	// Without VNNI, AVX-512 multiplies floats as quickly as AVX2 does integers.
	if allowInt8 && (dotProduct || cpu.X86.HasAVX512VNNI || cpu.X86.HasAVX2 && !cpu.X86.HasAVX512) {
		return Int8
	}
	if cpu.X86.HasAVX512BF16 {
		return BF16
	}
	return FP32
}

// Kernels names the code that computes in p on this CPU. Rounding to a few bits
// turns the least difference between two kernels into one of up to a tenth in a
// probability. That of FP32 stays in the last digits, so its kernels have no name.
func Kernels(p Precision) string {
	switch {
	case p == FP32:
		return ""
	case avx512() && p == Int8 && !cpu.X86.HasAVX512VNNI:
		return AVX512 + " without VNNI"
	case avx512() && p == BF16 && !cpu.X86.HasAVX512BF16:
		return AVX512 + " without BF16"
	case avx512():
		return AVX512
	case avx2():
		return "AVX2"
	case cpu.ARM64.HasI8MM:
		return "arm64 with I8MM"
	case cpu.ARM64.HasASIMDDP:
		return "arm64 with DotProd"
	}
	return runtime.GOARCH
}
