// Has the accident that its input names, and otherwise prints 5. Go would skip a file of this name.
package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

var untouched [400000000]byte

func cpuNanoseconds() int64 {
	var used syscall.Rusage
	syscall.Getrusage(0, &used)
	return used.Utime.Nano() + used.Stime.Nano()
}

func spin(seconds float64) {
	for float64(cpuNanoseconds()) < seconds*1e9 {
	}
}

func descend(depth int) int {
	if depth == 0 {
		return 0
	}
	return descend(depth-1) + 1
}

func main() {
	if len(os.Args) > 1 {
		time.Sleep(6 * time.Second)
		return
	}
	in := bufio.NewReader(os.Stdin)
	var kind string
	var blocks [][]byte
	fmt.Fscanln(in, &kind)
	switch kind {
	case "echo":
		io.Copy(os.Stdout, in)
		return
	case "blanks", "unended", "silent":
		fmt.Print(map[string]string{"blanks": "5 \n\n", "unended": "5"}[kind])
		return
	case "chatty":
		for i := 0; i < 6000; i++ {
			fmt.Fprintf(os.Stderr, "%999d\n", i)
		}
	case "deep":
		descend(200000)
	case "untouched":
		untouched[len(kind)] = 1
	case "half", "loop", "slow":
		spin(map[string]float64{"half": 0.5, "loop": 7, "slow": 1.3}[kind])
	case "child":
		child := exec.Command(os.Args[0], "child")
		child.Stdout = os.Stdout
		child.Start()
	case "sleep":
		time.Sleep(7 * time.Second)
	case "flood":
		for i := 0; i < 200000; i++ {
			fmt.Printf("%999d\n", i)
		}
	case "grow":
		for i := 0; i < 400; i++ {
			blocks = append(blocks, bytes.Repeat([]byte{1}, 1<<20))
		}
	case "recursion":
		descend(100000000)
	case "crash":
		fmt.Println(blocks[0])
	case "prompt":
		fmt.Print("Enter n: ")
	}
	fmt.Println(5)
	if kind == "surplus" {
		fmt.Println(0)
	}
	if kind == "status" {
		os.Exit(1)
	}
}
