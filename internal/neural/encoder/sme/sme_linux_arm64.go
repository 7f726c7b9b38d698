package sme

import "syscall"

//nolint:gochecknoinits // nothing else runs before gomlx chooses its kernels
func init() {
	const getLength, lengthMask, bytes = 64, 0xffff, 512 / 8 // PR_SME_GET_VL, PR_SME_VL_LEN_MASK
	length, _, errno := syscall.RawSyscall(syscall.SYS_PRCTL, getLength, 0, 0)
	if errno == 0 && length&lengthMask != bytes {
		_ = syscall.Setenv("GOMLX_GO_SIMD_SME", "false") // fails only for a malformed name
	}
}
