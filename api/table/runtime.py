"""The runtime and helper calls that take no array. Their interfaces, C glue and reference page follow from it."""

from __future__ import annotations

from model.runtime import (
    BYTES,
    BYTES_OUT,
    DEVICE_ADDRESS_OUT,
    EVENT,
    EVENT_OUT,
    FLAGS,
    FLAGS_OUT,
    GRAPH,
    GRAPH_EXEC,
    GRAPH_EXEC_OUT,
    GRAPH_OUT,
    HANDLE,
    HANDLE_OUT,
    HOST_ADDRESS,
    INTEGER,
    INTEGER_OUT,
    PROPERTIES_OUT,
    REAL_OUT,
    STREAM,
    STREAM_OUT,
    Call,
    Library,
    integer_out,
    optional,
)

DEVICES = [
    Call("cudaGetDeviceCount", "Counts the devices.", count=INTEGER_OUT),
    Call("cudaGetDevice", "Gives the thread's current device.", device=INTEGER_OUT),
    Call("cudaSetDevice", "Sets the thread's current device.", device=INTEGER),
    Call("cudaDeviceSynchronize", "Waits for all work on the current device."),
    Call("cudaThreadSynchronize", "Is the old name of `cudaDeviceSynchronize`."),
    Call("cudaDeviceReset", "Waits for the current device, and destroys its memory, streams, events and handles."),
    Call("cudaGetDeviceProperties", "Describes a device.", prop=PROPERTIES_OUT, device=INTEGER),
    Call(
        "cudaDeviceGetAttribute",
        "Gives the property that a `cudaDevAttr` constant names.",
        value=INTEGER_OUT,
        attribute=INTEGER,
        device=INTEGER,
    ),
    Call("cudaDriverGetVersion", "Gives the driver's version, or 0 on the CPU back end.", version=INTEGER_OUT),
    Call("cudaRuntimeGetVersion", "Gives the runtime's version, or 0 on the CPU back end.", version=INTEGER_OUT),
]

PEERS = [
    Call(
        "cudaDeviceCanAccessPeer",
        "Gives 1 if a device can address another's memory, and otherwise 0.",
        canAccessPeer=INTEGER_OUT,
        device=INTEGER,
        peerDevice=INTEGER,
    ),
    Call(
        "cudaDeviceEnablePeerAccess",
        "Lets calls on the current device take operands from another.",
        peerDevice=INTEGER,
        flags=optional(FLAGS),
    ),
    Call("cudaDeviceDisablePeerAccess", "Waits for the current device, and ends that access.", peerDevice=INTEGER),
]

ERRORS = [
    Call("cudaGetLastError", "Returns what `cudaPeekAtLastError` would, and clears it."),
    Call(
        "cudaPeekAtLastError",
        "Returns the code of the thread's latest failed `cudafor` call, or else the error that other CUDA code left.",
    ),
]

MEMORY = [
    Call("cudaMemGetInfo", "Gives the free and total bytes of the current device.", free=BYTES_OUT, total=BYTES_OUT),
    Call("cudaHostRegister", "Pins your own host memory.", hostptr=HOST_ADDRESS, count=BYTES, flags=optional(FLAGS)),
    Call("cudaHostUnregister", "Undoes `cudaHostRegister`.", hostptr=HOST_ADDRESS),
    Call(
        "cudaHostGetDevicePointer",
        "Gives the address through which kernels reach pinned memory.",
        devptr=DEVICE_ADDRESS_OUT,
        hostptr=HOST_ADDRESS,
        flags=optional(FLAGS),
    ),
]

STREAMS = [
    Call("cudaStreamCreate", "Creates a stream.", stream=STREAM_OUT),
    Call("cudaStreamCreateWithFlags", "Creates a stream, which may be non-blocking.", stream=STREAM_OUT, flags=FLAGS),
    Call(
        "cudaStreamCreateWithPriority",
        "Creates a stream, and clamps its priority to the device's range.",
        stream=STREAM_OUT,
        flags=FLAGS,
        priority=INTEGER,
    ),
    Call("cudaDeviceGetStreamPriorityRange", "Gives the range of priorities.", least=INTEGER_OUT, greatest=INTEGER_OUT),
    Call("cudaStreamGetFlags", "Gives a stream's flags.", stream=STREAM, flags=FLAGS_OUT),
    Call("cudaStreamGetPriority", "Gives a stream's priority.", stream=STREAM, priority=INTEGER_OUT),
    Call("cudaStreamDestroy", "Destroys a stream.", stream=STREAM),
    Call("cudaStreamSynchronize", "Waits for a stream's work.", stream=optional(STREAM)),
    Call("cudaStreamQuery", "Returns `cudaErrorNotReady` while a stream has work to do.", stream=STREAM),
    Call("cudaStreamWaitEvent", "Makes a stream wait for an event.", stream=STREAM, event=EVENT, flags=optional(FLAGS)),
    Call(
        "cudaforSetDefaultStream",
        "Sets the stream of the thread's own handle, which device objects and legacy calls use.",
        "cushim_set_default_stream",
        stream=STREAM,
    ),
]

EVENTS = [
    Call("cudaEventCreate", "Creates an event.", event=EVENT_OUT),
    Call(
        "cudaEventCreateWithFlags", "Creates an event, which may block or not be timed.", event=EVENT_OUT, flags=FLAGS
    ),
    Call("cudaEventDestroy", "Destroys an event.", event=EVENT),
    Call("cudaEventRecord", "Records an event after a stream's work so far.", event=EVENT, stream=optional(STREAM)),
    Call("cudaEventSynchronize", "Waits for an event.", event=EVENT),
    Call("cudaEventQuery", "Returns `cudaErrorNotReady` until an event has happened.", event=EVENT),
    Call("cudaEventElapsedTime", "Gives the milliseconds between two events.", time=REAL_OUT, start=EVENT, end=EVENT),
]

GRAPHS = [
    Call("cudaStreamBeginCapture", "Starts to capture a stream's calls.", stream=STREAM, mode=optional(INTEGER)),
    Call("cudaStreamEndCapture", "Ends a capture, and gives its graph.", stream=STREAM, graph=GRAPH_OUT),
    Call(
        "cudaStreamIsCapturing", "Says whether a stream is being captured.", stream=STREAM, capture_status=INTEGER_OUT
    ),
    Call("cudaGraphInstantiate", "Prepares a graph to run.", exec=GRAPH_EXEC_OUT, graph=GRAPH, flags=optional(FLAGS)),
    Call("cudaGraphLaunch", "Runs a prepared graph.", exec=GRAPH_EXEC, stream=STREAM),
    Call("cudaGraphDestroy", "Destroys a graph.", graph=GRAPH),
    Call("cudaGraphExecDestroy", "Destroys a prepared graph.", exec=GRAPH_EXEC),
]

HANDLES = [
    Call("cublasInit", "Creates the thread's own handle, which legacy calls use.", "init_thread_handle"),
    Call("cublasShutdown", "Destroys the thread's own handle.", "cushim_core_shutdown"),
    Call("cublasCreate", "Creates a handle.", handle=HANDLE_OUT),
    Call("cublasDestroy", "Destroys a handle.", handle=HANDLE),
    Call("cublasSetStream", "Sets the stream of a handle's calls.", handle=HANDLE, stream=STREAM),
    Call("cublasGetStream", "Gives that stream.", handle=HANDLE, stream=STREAM_OUT),
    Call("cublasSetPointerMode", "Sets the mode for scalars in pinned or managed memory.", handle=HANDLE, mode=INTEGER),
    Call("cublasGetPointerMode", "Gives that mode.", handle=HANDLE, mode=integer_out("cushim_pointer_mode")),
    Call("cublasSetMathMode", "Sets a handle's math mode.", handle=HANDLE, mode=INTEGER),
    Call("cublasGetMathMode", "Gives that mode.", handle=HANDLE, mode=INTEGER_OUT),
    Call("cublasSetAtomicsMode", "Allows or forbids routines that use atomics.", handle=HANDLE, mode=INTEGER),
    Call("cublasGetAtomicsMode", "Gives that mode.", handle=HANDLE, mode=INTEGER_OUT),
    Call("cublasGetVersion", "Gives cuBLAS's version, or 0 on the CPU back end.", handle=HANDLE, version=INTEGER_OUT),
]

LIBRARIES = [
    Library(
        "cushim_runtime",
        "runtime_code",
        "FAILURE_IS_KEPT",
        {
            "Devices": DEVICES,
            "Peer access": PEERS,
            "Errors": ERRORS,
            "Memory": MEMORY,
            "Streams": STREAMS,
            "Events": EVENTS,
            "Graphs": GRAPHS,
        },
    ),
    Library("cushim_cublas_handles", "cublas_code", "FAILURE_RETURNS", {"cuBLAS handles": HANDLES}),
]
