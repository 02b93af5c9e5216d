module @scatter {
  func.func public @main(%counts: tensor<300xi32>, %ids: tensor<16xui8>) -> (tensor<300xi32>) {
    %0 = stablehlo.constant dense<1> : tensor<16xi32>
    %1 = stablehlo.bitcast_convert %ids : (tensor<16xui8>) -> tensor<16xi8>
    %2 = stablehlo.convert %1 : (tensor<16xi8>) -> tensor<16xi32>
    %3 = stablehlo.constant dense<255> : tensor<16xi32>
    %4 = stablehlo.and %2, %3 : tensor<16xi32>
    %5 = stablehlo.reshape %4 : (tensor<16xi32>) -> tensor<16x1xi32>
    %6 = stablehlo.constant dense<300> : tensor<16x1xi32>
    %7 = stablehlo.constant dense<0> : tensor<16x1xi32>
    %8 = stablehlo.compare GE, %5, %7, SIGNED : (tensor<16x1xi32>, tensor<16x1xi32>) -> tensor<16x1xi1>
    %9 = stablehlo.compare LT, %5, %6, SIGNED : (tensor<16x1xi32>, tensor<16x1xi32>) -> tensor<16x1xi1>
    %10 = stablehlo.and %8, %9 : tensor<16x1xi1>
    %11 = stablehlo.constant dense<0> : tensor<i32>
    %12 = stablehlo.pad %counts, %11, low = [0], high = [1], interior = [0] : (tensor<300xi32>, tensor<i32>) -> tensor<301xi32>
    %13 = stablehlo.select %10, %5, %6 : tensor<16x1xi1>, tensor<16x1xi32>
    %17 = "stablehlo.scatter"(%12, %13, %0) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
    ^bb0(%14: tensor<i32>, %15: tensor<i32>):
      %16 = stablehlo.add %14, %15 : tensor<i32>
      stablehlo.return %16 : tensor<i32>
    }) : (tensor<301xi32>, tensor<16x1xi32>, tensor<16xi32>) -> tensor<301xi32>
    %counts.1 = stablehlo.slice %17 [0:300] : (tensor<301xi32>) -> tensor<300xi32>
    return %counts.1 : tensor<300xi32>
  }
}
