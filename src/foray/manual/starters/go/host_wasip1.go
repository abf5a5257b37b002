package main

// This file is all that Foray itself calls. You should not need to change it.

import (
	"slices"
	"unsafe"
)

var (
	input, output []byte
	worldReader   reader
	shown         World
)

// FuelLeft is how much more fuel the bot may burn in this tick.
//
//go:wasmimport foray fuel_left
func FuelLeft() int64

//go:wasmexport alloc
func alloc(size int32) *byte {
	input = slices.Grow(input[:0], int(size))[:size]
	return &input[0]
}

//go:wasmexport tick
func tick(_, _ int32) uint64 {
	worldReader.world(input, &shown)
	output = append(output[:0], `{"moves":[`...)
	for ant, dir := range Tick(&shown) {
		output = append(output, `{"agent":`...)
		output = append(output, '0'+byte(ant))
		output = append(output, `,"dir":"`...)
		output = append(output, dir.String()...)
		output = append(output, `"},`...)
	}
	output = append(output[:len(output)-1], "]}"...)
	return uint64(uintptr(unsafe.Pointer(&output[0])))<<32 | uint64(len(output))
}
