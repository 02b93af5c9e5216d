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
    %12 = stablehlo.slice %10 [1:2] : (tensor<2xi32>) -> tensor<1xi32>
    %13 = stablehlo.add %11, %12 : tensor<1xi32>
    %14 = stablehlo.reshape %11 : (tensor<1xi32>) -> tensor<1x1xi32>
    %15 = stablehlo.reshape %13 : (tensor<1xi32>) -> tensor<1x1xi32>
    %16 = stablehlo.concatenate %14, %15, dim = 1 : (tensor<1x1xi32>, tensor<1x1xi32>) -> tensor<1x2xi32>
    %17 = stablehlo.reshape %16 : (tensor<1x2xi32>) -> tensor<2xi32>
    %18 = stablehlo.slice %17 [0:1] : (tensor<2xi32>) -> tensor<1xi32>
    %19 = stablehlo.pad %18, %3, low = [1], high = [0], interior = [0] : (tensor<1xi32>, tensor<i32>) -> tensor<2xi32>
    %20 = stablehlo.add %19, %4 : tensor<2xi32>
    %21 = stablehlo.add %20, %5 : tensor<2xi32>
    %22 = stablehlo.add %21, %6 : tensor<2xi32>
    %23 = stablehlo.add %22, %7 : tensor<2xi32>
    %24 = stablehlo.reshape %20 : (tensor<2xi32>) -> tensor<2x1xi32>
    %25 = stablehlo.reshape %21 : (tensor<2xi32>) -> tensor<2x1xi32>
    %26 = stablehlo.reshape %22 : (tensor<2xi32>) -> tensor<2x1xi32>
    %27 = stablehlo.reshape %23 : (tensor<2xi32>) -> tensor<2x1xi32>
    %28 = stablehlo.concatenate %24, %25, %26, %27, dim = 1 : (tensor<2x1xi32>, tensor<2x1xi32>, tensor<2x1xi32>, tensor<2x1xi32>) -> tensor<2x4xi32>
    %29 = stablehlo.reshape %28 : (tensor<2x4xi32>) -> tensor<8xi32>
    %30 = stablehlo.constant dense<1> : tensor<8xi32>
    %31 = stablehlo.subtract %29, %30 : tensor<8xi32>
    %32 = stablehlo.constant dense<-1> : tensor<8xi32>
    %33 = stablehlo.select %1, %31, %32 : tensor<8xi1>, tensor<8xi32>
    %34 = stablehlo.constant dense<0> : tensor<8xi32>
    %35 = stablehlo.iota dim = 0 : tensor<8xi32>
    %36 = stablehlo.reshape %33 : (tensor<8xi32>) -> tensor<8x1xi32>
    %39 = "stablehlo.scatter"(%34, %36, %35) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
    ^bb0(%37: tensor<i32>, %38: tensor<i32>):
      stablehlo.return %38 : tensor<i32>
    }) : (tensor<8xi32>, tensor<8x1xi32>, tensor<8xi32>) -> tensor<8xi32>
    %40 = stablehlo.slice %29 [7:8] : (tensor<8xi32>) -> tensor<1xi32>
    %count = stablehlo.reshape %40 : (tensor<1xi32>) -> tensor<i32>
    %41 = stablehlo.reshape %39 : (tensor<8xi32>) -> tensor<8x1xi32>
    %42 = "stablehlo.gather"(%x, %41) <{dimension_numbers = #stablehlo.gather<offset_dims = [], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1>}> : (tensor<8xf32>, tensor<8x1xi32>) -> tensor<8xf32>
    %43 = stablehlo.broadcast_in_dim %count, dims = [] : (tensor<i32>) -> tensor<8xi32>
    %44 = stablehlo.compare LT, %35, %43, SIGNED : (tensor<8xi32>, tensor<8xi32>) -> tensor<8xi1>
    %kept = stablehlo.select %44, %42, %0 : tensor<8xi1>, tensor<8xf32>
    %45 = stablehlo.maximum %count, %3 : tensor<i32>
    %46 = stablehlo.constant dense<8> : tensor<i32>
    %47 = stablehlo.minimum %45, %46 : tensor<i32>
    %48 = stablehlo.set_dimension_size %kept, %47, dim = 0 : (tensor<8xf32>, tensor<i32>) -> tensor<?xf32, #stablehlo.bounds<8>>
    return %48 : tensor<?xf32, #stablehlo.bounds<8>>
  }
}
