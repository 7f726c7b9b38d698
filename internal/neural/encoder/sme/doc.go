// Package sme keeps gomlx from Arm's matrix unit where it would compute wrongly.
// Its kernels assume vectors of 512 bits, as on Apple's chips, and do not check.
// Linux may run the unit at another length, and qemu does.
//
// gomlx reads its only switch from the environment as it is initialised. Go
// initialises this package first, because it imports nothing but syscall, its
// path sorts before "os", and gomlx waits for os.
package sme
