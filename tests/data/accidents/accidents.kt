// Has the accident that its input names, and otherwise prints 5.
fun spin(seconds: Double) {
    while ((java.lang.management.ManagementFactory.getOperatingSystemMXBean() as com.sun.management.OperatingSystemMXBean).processCpuTime < seconds * 1e9) {
        val end = System.nanoTime() + 5000000
        while (System.nanoTime() < end) {}
    }
}

fun descend(depth: Int): Int = if (depth == 0) 0 else descend(depth - 1) + 1

fun main() {
    val input = System.`in`.bufferedReader()
    val kind = input.readLine()
    val line = " ".repeat(999)
    when (kind) {
        "echo" -> return print(input.readText())
        "blanks" -> return print("5 \n\n")
        "unended" -> return print("5")
        "silent" -> return
        "chatty" -> repeat(6000) { System.err.println(line) }
        "deep" -> descend(200000)
        "array" -> IntArray(15 shl 20).fill(1)
        "half" -> spin(0.5)
        "child" -> ProcessBuilder((if (java.io.File.separator == "/") "sleep 6" else "python -c __import__('time').sleep(6)").split(" ")).inheritIO().start()
        "loop" -> spin(7.0)
        "sleep" -> Thread.sleep(7000)
        "slow" -> spin(1.3)
        "flood" -> repeat(200000) { println(line) }
        "grow" -> println(List(400) { IntArray(1 shl 18) }.size)
        "recursion" -> descend(100000000)
        "crash" -> kind.toInt()
        "prompt" -> print("Enter n: ")
    }
    println(5)
    if (kind == "surplus") println(0)
    if (kind == "status") System.exit(1)
}
