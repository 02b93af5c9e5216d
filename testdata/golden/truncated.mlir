module @truncated {
  func.func public @main(%x: tensor<8xf32>) -> (tensor<?xf32, #stablehlo.bounds<8>>) {
    %0 = stablehlo.constant dense<0.0> : tensor<8xf32>
    %1 = stablehlo.compare GT, %x, %0, FLOAT : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xi1>
    %2 = stablehlo.convert %1 : (tensor<8xi1>) -> tensor<8xi32>
    %3 = stablehlo.constant dense<0> : tensor<i32>
    %4 = stablehlo.slice %2 [0:5:4] : (tensor<8xi32>) -> tensor<2xi32>
    %5 = stablehlo.slice %2 [1:6:4] : (tensor<8xi32>) -> tensor<2xi32>
    %6 = stablehlo.slice %2 [2:7:4] : (tensor<8xi32>) -> tensor<2xi32>
    %7 = stablehlo.slice %2 [3:8:4] : (tensor<8xi32>) -> tensor<2xi32>
    %8 = stablehlo.add %4, %5 : tensor<2xi32>
    %9 = stablehlo.add %8, %6 : tensor<2xi32>
    %10 = stablehlo.add %9, %7 : tensor<2xi32>
    %11 = stablehlo.slice %10 [0:1] : (tensor<2xi32>) -> tensor<1xi32>
    %12 = stablehlo.constant dense<0> : tensor<1x1xi32>
    %13 = stablehlo.reshape %11 : (tensor<1xi32>) -> tensor<1x1xi32>
    %14 = stablehlo.concatenate %12, %13, dim = 1 : (tensor<1x1xi32>, tensor<1x1xi32>) -> tensor<1x2xi32>
    %15 = stablehlo.reshape %14 : (tensor<1x2xi32>) -> tensor<2xi32>
    %16 = stablehlo.add %15, %4 : tensor<2xi32>
    %17 = stablehlo.add %16, %5 : tensor<2xi32>
    %18 = stablehlo.add %17, %6 : tensor<2xi32>
    %19 = stablehlo.add %18, %7 : tensor<2xi32>
    %20 = stablehlo.reshape %16 : (tensor<2xi32>) -> tensor<2x1xi32>
    %21 = stablehlo.reshape %17 : (tensor<2xi32>) -> tensor<2x1xi32>
    %22 = stablehlo.reshape %18 : (tensor<2xi32>) -> tensor<2x1xi32>
    %23 = stablehlo.reshape %19 : (tensor<2xi32>) -> tensor<2x1xi32>
    %24 = stablehlo.concatenate %20, %21, %22, %23, dim = 1 : (tensor<2x1xi32>, tensor<2x1xi32>, tensor<2x1xi32>, tensor<2x1xi32>) -> tensor<2x4xi32>
    %25 = stablehlo.reshape %24 : (tensor<2x4xi32>) -> tensor<8xi32>
    %26 = stablehlo.constant dense<1> : tensor<8xi32>
    %27 = stablehlo.subtract %25, %26 : tensor<8xi32>
    %28 = stablehlo.constant dense<-1> : tensor<8xi32>
    %29 = stablehlo.select %1, %27, %28 : tensor<8xi1>, tensor<8xi32>
    %30 = stablehlo.constant dense<0> : tensor<8xi32>
    %31 = stablehlo.iota dim = 0 : tensor<8xi32>
    %32 = stablehlo.reshape %29 : (tensor<8xi32>) -> tensor<8x1xi32>
    %35 = "stablehlo.scatter"(%30, %32, %31) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
    ^bb0(%33: tensor<i32>, %34: tensor<i32>):
      stablehlo.return %34 : tensor<i32>
    }) : (tensor<8xi32>, tensor<8x1xi32>, tensor<8xi32>) -> tensor<8xi32>
    %36 = stablehlo.slice %25 [7:8] : (tensor<8xi32>) -> tensor<1xi32>
    %count = stablehlo.reshape %36 : (tensor<1xi32>) -> tensor<i32>
    %37 = stablehlo.reshape %35 : (tensor<8xi32>) -> tensor<8x1xi32>
    %38 = "stablehlo.gather"(%x, %37) <{dimension_numbers = #stablehlo.gather<offset_dims = [], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1>}> : (tensor<8xf32>, tensor<8x1xi32>) -> tensor<8xf32>
    %39 = stablehlo.broadcast_in_dim %count, dims = [] : (tensor<i32>) -> tensor<8xi32>
    %40 = stablehlo.compare LT, %31, %39, SIGNED : (tensor<8xi32>, tensor<8xi32>) -> tensor<8xi1>
    %kept = stablehlo.select %40, %38, %0 : tensor<8xi1>, tensor<8xf32>
    %41 = stablehlo.maximum %count, %3 : tensor<i32>
    %42 = stablehlo.constant dense<8> : tensor<i32>
    %43 = stablehlo.minimum %41, %42 : tensor<i32>
    %44 = stablehlo.set_dimension_size %kept, %43, dim = 0 : (tensor<8xf32>, tensor<i32>) -> tensor<?xf32, #stablehlo.bounds<8>>
    return %44 : tensor<?xf32, #stablehlo.bounds<8>>
  }
}
